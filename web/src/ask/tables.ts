// The tables of `check` and `sweep`.

import { button, type Child, html } from "../dom.ts";
import type { ClaimRow, TermRow } from "../library/protocol.ts";

function table(headings: string[], rows: Child[][]): HTMLElement {
  const head = html("tr", {}, ...headings.map((heading) => html("th", { scope: "col" }, heading)));
  const body = rows.map((cells) => html("tr", {}, ...cells.map((cell) => html("td", {}, cell))));
  return html("table", {}, html("thead", {}, head), html("tbody", {}, ...body));
}

export function claimsTable(claims: ClaimRow[], goToLine: (line: number) => void): HTMLElement {
  const row = ({ id, line, holds, value, expected, printed }: ClaimRow): Child[] => {
    const verdict = holds ? "holds" : expected === null ? "no answer" : "fails";
    const remarks = [
      !holds && expected !== null && `expected ${expected}`,
      printed !== null && `the source prints ${printed}`,
    ];
    return [
      html("span", { className: holds ? "badge good" : "badge bad" }, verdict),
      button(id, () => goToLine(line), "link"),
      html("div", { className: "value" }, value, ...remarks.map((remark) => remark && html("small", {}, remark))),
    ];
  };
  return table(["verdict", "claim", "value"], claims.map(row));
}

export function termsTable(terms: TermRow[]): HTMLElement {
  const names = terms[0]?.point.map(([name]) => name) ?? [];
  const row = ({ point, term, status, time }: TermRow): Child[] => [
    ...point.map(([, value]) => `${value}`),
    html("div", { className: "value" }, term ?? "–"),
    status,
    time,
  ];
  return table([...names, "term", "status", "time"], terms.map(row));
}
