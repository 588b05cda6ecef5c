// The fields for a model's case and parameters. A blank one leaves the model's own value.

import { field, fill, html, part, select } from "../dom.ts";
import type { Outline, Param } from "../library/protocol.ts";
import type { Desk } from "../state/desk.ts";
import { gridField } from "./grid.ts";

export class Fields {
  readonly #desk: Desk;
  /** What the fields were made for. They are kept while it holds, so that typing in one does not lose the focus. */
  #madeFor = "";

  constructor(desk: Desk) {
    this.#desk = desk;
    desk.on(["opened"], () => {
      this.#madeFor = "";
      fill(part("fields", HTMLElement));
    });
  }

  show({ cases, params }: Outline): void {
    const madeFor = JSON.stringify([cases, params]);
    if (madeFor === this.#madeFor) return;
    this.#madeFor = madeFor;
    const hadFocus = document.activeElement?.id === "case";
    const caseField = this.#caseField(cases);
    fill(part("fields", HTMLElement), caseField, ...params.map((param) => this.#paramField(param)));
    if (hadFocus) caseField?.focus();
  }

  #caseField(cases: string[]): HTMLElement | undefined {
    const chosen = this.#desk.draft.case;
    // A case that has been edited away stays in the list, so that the error about it can be mended here.
    const names = [...new Set(["", ...cases, chosen])];
    if (names.length === 1) return undefined;
    const menu = Object.assign(select(names.map((name) => [name, name || "none"])), { id: "case", value: chosen });
    menu.onchange = (): void => this.#desk.edit({ case: menu.value });
    return field("case", menu);
  }

  #paramField(param: Param): HTMLElement {
    const desk = this.#desk;
    const value = new Map(Object.entries(desk.draft.params)).get(param.name) ?? "";
    const set = (text: string): void => desk.edit({ params: { ...desk.draft.params, [param.name]: text } });
    if (param.sort === "diagram") return gridField(desk, param, value, set);
    const input = html("input", { value, placeholder: param.own, className: param.sort, spellcheck: false });
    input.oninput = (): void => set(input.value);
    return field(param.name, input);
  }
}
