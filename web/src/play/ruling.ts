// What the referee says of the position.

import { button, type Child, html } from "../dom.ts";
import type { Fault, Table } from "../library/protocol.ts";

const MOST_SQUARES_NAMED = 12;

export function ruling({ isValid, score, faults, notes }: Table, goToLine: (line: number) => void): Child[] {
  const broken = faults.filter((fault) => fault.isBroken).length;
  const item = ({ line, label, text, squares, isBroken }: Fault): HTMLElement => {
    const more = squares.length > MOST_SQUARES_NAMED ? " …" : "";
    return html(
      "li",
      {},
      html("span", { className: isBroken ? "badge bad" : "badge" }, isBroken ? "broken" : "not yet"),
      html(
        "div",
        {},
        label === null ? html("code", {}, text) : label,
        squares.length > 0 && html("small", {}, `at ${squares.slice(0, MOST_SQUARES_NAMED).join(" ")}${more}`),
      ),
      button(`line ${line}`, () => goToLine(line), "link"),
    );
  };
  let verdict = html("p", { className: "verdict" }, "The board is not finished.");
  if (isValid) {
    verdict = html(
      "p",
      { className: "verdict good" },
      "Every rule holds.",
      score !== null && ` The score is ${score}.`,
    );
  } else if (broken > 0) {
    verdict = html(
      "p",
      { className: "verdict bad" },
      broken === 1 ? "A rule is broken." : `${broken} rules are broken.`,
    );
  }
  const notices = notes.map((note) => {
    const [first, ...details] = note.split("\n");
    const why =
      details.length > 0 && html("details", {}, html("summary", {}, "Why"), html("pre", {}, details.join("\n")));
    return html("div", { className: "notice" }, first, why);
  });
  return [verdict, ...notices, html("ul", { className: "faults" }, ...faults.map(item))];
}
