// The Take away tab: a link, the model, files for other solvers, and a certificate.

import { boundInput, integerOf } from "../ask/ask.ts";
import { Output } from "../ask/output.ts";
import { button, type Child, checkbox, field, fill, html, part, select } from "../dom.ts";
import type { Page } from "../page.ts";
import type { Desk } from "../state/desk.ts";
import { writeLink } from "../state/link.ts";
import { downloadText } from "./download.ts";

function section(heading: string, about: string, submit: () => void, ...controls: Child[]): HTMLElement {
  const onsubmit = (event: Event): void => {
    event.preventDefault();
    submit();
  };
  const row = html("div", { className: "row" }, ...controls);
  return html("form", { onsubmit }, html("h2", {}, heading), html("p", { className: "about" }, about), row);
}

function linkSection(desk: Desk): HTMLElement {
  const link = html("input", { readOnly: true, hidden: true, className: "wide", ariaLabel: "Link" });
  const said = html("small", { role: "status" });
  desk.on(["opened", "subject", "position", "name"], () => {
    link.hidden = true;
    fill(said);
  });
  const copy = async (): Promise<void> => {
    Object.assign(link, { value: writeLink(desk.draft), hidden: false }).select();
    try {
      await navigator.clipboard.writeText(link.value);
      fill(said, "Copied.");
    } catch {
      fill(said, "Copy it from the field.");
    }
  };
  const save = button("Download the model", () => downloadText(desk.draft.name, "puzzle", desk.draft.text));
  const about =
    "A link holds the model, its fields and the position, and none of it reaches a server. " +
    "The model’s file holds only its text: a grid has a download beside its field.";
  return section("Share", about, copy, html("button", {}, "Copy a link"), save, said, link);
}

function exportSection(output: Output): HTMLElement {
  const format = select([
    ["Dimacs", "DIMACS CNF"],
    ["Wcnf", "WCNF, for MaxSAT"],
    ["Opb", "OPB, pseudo-Boolean"],
    ["Lp", "LP, for MIP"],
    ["Icnf", "iCNF, in cubes"],
  ]);
  const bound = Object.assign(boundInput(), { placeholder: "any" });
  const [symmetryField, symmetry] = checkbox("Break symmetry", false);
  const run = (): void => {
    output.run({
      task: { export: { format: format.value, breakSymmetry: symmetry.checked } },
      bound: integerOf(bound),
    });
  };
  const controls = [field("format", format), field("a score at least as good as", bound), symmetryField];
  return section(
    "For other solvers",
    "The puzzle’s rules as a formula.",
    run,
    ...controls,
    html("button", {}, "Export"),
  );
}

function proofSection(output: Output): HTMLElement {
  const what = select([
    ["best", "the optimum, or whether there is a solution"],
    ["count", "the number of solutions"],
  ]);
  const run = (): void => void output.run({ task: { prove: { count: what.value === "count" } } });
  const about = "A proof from the plain rules, which “dudeney verify” and VeriPB can check.";
  return section("Certificate", about, run, field("what to prove", what), html("button", {}, "Prove"));
}

export function setUpAway(page: Page): void {
  const output = new Output(page);
  const pictures = html("p", { className: "about" }, "Every board on this page has its SVG and TikZ below it.");
  fill(
    part("away", HTMLElement),
    linkSection(page.desk),
    exportSection(output),
    proofSection(output),
    output.element,
    pictures,
  );
}
