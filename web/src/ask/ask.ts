// The Ask tab. Until something is asked, it shows the puzzle.

import { button, chip, field, fill, html, part } from "../dom.ts";
import type { Outline, Request, View } from "../library/protocol.ts";
import type { Page } from "../page.ts";
import { figureView } from "./figure.ts";
import { Output } from "./output.ts";
import { onPage, type Question, questions } from "./questions.ts";

export function integerOf(input: HTMLInputElement): number | undefined {
  return input.value === "" ? undefined : input.valueAsNumber;
}

export function boundInput(): HTMLInputElement {
  const most = Number.MAX_SAFE_INTEGER;
  return html("input", { type: "number", min: `${-most}`, max: `${most}`, placeholder: "the best" });
}

export class Ask {
  readonly #page: Page;
  readonly #output: Output;
  readonly #bound = boundInput();
  readonly #memory = html("input", { type: "number", min: "16", max: "3072", placeholder: "3072" });
  readonly #about = html("p", { className: "about" });
  readonly #own = html("div", { className: "row" });
  readonly #run = html("button", { className: "primary", title: "Ctrl+Enter" });
  readonly #pager = html("nav", { className: "row pager", ariaLabel: "Pages" });
  readonly #preview = html("div", { className: "preview" });
  readonly #form: HTMLFormElement;
  #question: Question;

  constructor(page: Page) {
    this.#page = page;
    this.#output = new Output(page);
    const all = questions();
    this.#question = all[0];
    const chips = all.map((it) => chip("question", [it.name], it === this.#question, () => this.#choose(it)));
    const limits = html(
      "div",
      { className: "row" },
      field("a score at least as good as", this.#bound),
      field("memory in MiB", this.#memory),
    );
    this.#form = html(
      "form",
      {},
      html("div", { className: "chips", role: "radiogroup", ariaLabel: "Question" }, ...chips),
      this.#about,
      this.#own,
      html("details", {}, html("summary", {}, "Bound and memory"), limits),
    );
    this.#form.onsubmit = (event): void => {
      event.preventDefault();
      this.#ask({ task: this.#question.task(), bound: integerOf(this.#bound), memory: integerOf(this.#memory) }, 0);
    };
    // The browser cannot point to a field that is folded away.
    limits.addEventListener("invalid", () => limits.parentElement?.setAttribute("open", ""), true);
    fill(part("ask", HTMLElement), this.#form, this.#output.element, this.#pager, this.#preview);
    this.#choose(this.#question);
    // The next page would be that of another puzzle.
    page.desk.on(["opened", "subject"], () => fill(this.#pager));
    page.desk.on(["opened"], () => {
      this.#bound.value = "";
    });
  }

  submit(): void {
    this.#form.requestSubmit();
  }

  preview(outline: Outline | null, board: View | null): void {
    const paragraphs = (outline?.statement ?? "").split(/\n\s*\n/).filter((text) => text.trim() !== "");
    const statement = html("div", { className: "statement" }, ...paragraphs.map((text) => html("p", {}, text)));
    const figures = board?.figures.map((figure) => figureView(this.#page.desk.draft.name, figure)) ?? [];
    fill(this.#preview, statement, html("div", { className: "figures" }, ...figures));
  }

  #choose(question: Question): void {
    this.#question = question;
    fill(this.#about, question.about);
    fill(this.#run, question.name);
    fill(this.#own, ...question.fields, this.#run);
  }

  /** Every page of a list is of the first request, whatever the fields have come to say. */
  #ask(first: Omit<Request, "subject">, page: number): void {
    const hadFocus = this.#pager.contains(document.activeElement);
    fill(this.#pager);
    const request = { ...first, task: onPage(first.task, page) };
    this.#output.run(request, (message) => {
      if (message.type !== "pageEnd") return message;
      const back = page > 0 && button("Previous", () => this.#ask(first, page - 1));
      const next = message.hasMore && button("Next", () => this.#ask(first, page + 1));
      fill(this.#pager, back, (back || next) && html("span", {}, `Page ${page + 1}`), next);
      if (hadFocus) (next || back || this.#run).focus({ preventScroll: true });
      return message;
    });
  }
}
