// Shows the messages of one run as they come. What has been shown stays, however the run ends.

import { download } from "../away/download.ts";
import { button, fill, html } from "../dom.ts";
import type { Ending } from "../library/library.ts";
import type { ClaimRow, Figure, Message, Subject, TermRow, View } from "../library/protocol.ts";
import type { Page } from "../page.ts";
import { figureView } from "./figure.ts";
import { plot } from "./plot.ts";
import { claimsTable, termsTable } from "./tables.ts";

const UNCHECKED = "The claims that are not listed have not been checked.";

function pair(name: string, value: string): HTMLElement {
  const definition = html("dd", {}, value);
  definition.dataset.name = name;
  return html("div", {}, html("dt", {}, name), definition);
}

export class Results {
  readonly progress = html("progress", { ariaLabel: "Share of the search that is done" });
  readonly #notes = html("div");
  readonly #rows = html("div", { className: "rows" });
  readonly #boards = html("div", { className: "figures several" });
  readonly #view = html("div", { className: "view" });
  readonly element = html("div", {}, this.#notes, this.#rows, this.#boards, this.#view);

  readonly #page: Page;
  readonly #subject: Subject;
  readonly #claims: ClaimRow[] = [];
  readonly #terms: TermRow[] = [];
  readonly #jsonLines: string[] = [];
  /** The answer, or else the latest progress. */
  #latest: View | undefined;
  #figures: HTMLElement = html("div");
  #isDrawDue = false;

  constructor(page: Page, subject: Subject) {
    this.#page = page;
    this.#subject = subject;
  }

  /** What the command's `--json` would print. */
  json(): string {
    return [...this.#jsonLines, this.#latest?.json].flatMap((line) => (line ? `${line}\n` : [])).join("");
  }

  show(message: Message): void {
    if ("json" in message && message.type !== "answer") this.#jsonLines.push(message.json);
    switch (message.type) {
      case "progress":
        if (message.share === null) this.progress.removeAttribute("value");
        else this.progress.value = message.share;
        // Its status is that of a run that has been stopped, which this one has not.
        this.#showView(message.view, "status");
        break;
      case "answer":
        this.#showView(message);
        break;
      case "board":
        this.#boards.append(this.#figure(message.figure));
        break;
      case "pageEnd":
        this.#showView(undefined);
        break;
      case "claim":
        this.#claims.push(message);
        this.#drawRowsSoon();
        break;
      case "term":
        this.#terms.push(message);
        this.#showView(undefined);
        this.#drawRowsSoon();
        break;
      case "download":
        download(message.file);
        this.#notes.append(button(`Save ${message.file.name} again`, () => download(message.file), "link"));
        break;
      case "warning":
        this.#notes.append(html("p", { className: "notice" }, message.text));
        break;
      case "failure":
        this.#notes.append(html("pre", { className: "failure", role: "alert" }, message.text));
        this.#page.blame(this.#subject, message.mistake);
        break;
    }
  }

  end(ending: Ending): void {
    this.#drawRows();
    if (ending === "finished") return;
    this.#showView(this.#latest);
    if (this.#claims.length > 0) this.#notes.append(html("p", { className: "notice" }, UNCHECKED));
  }

  #figure(figure: Figure): HTMLElement {
    return figureView(this.#subject.name, figure, this.#page.play);
  }

  #showView(view: View | undefined, leftOut = ""): void {
    const drawings = (view: View | undefined): string | undefined => view?.figures.map(({ svg }) => svg).join();
    // A board that has not changed is not drawn again, since it would flicker.
    if (view && drawings(view) !== drawings(this.#latest)) {
      const className = view.figures.length > 1 ? "figures several" : "figures";
      this.#figures = html("div", { className }, ...view.figures.map((figure) => this.#figure(figure)));
    }
    this.#latest = view;
    if (!view) {
      fill(this.#view);
      return;
    }
    const fields = view.fields.filter(([name]) => name !== leftOut);
    const pairs = fields.map(([name, value]) => pair(name, value));
    fill(this.#view, html("dl", {}, ...pairs), view.text && html("pre", {}, view.text), this.#figures);
  }

  /** Rows can come by the thousand, so those of one frame are drawn together. */
  #drawRowsSoon(): void {
    if (this.#isDrawDue) return;
    this.#isDrawDue = true;
    requestAnimationFrame(() => this.#drawRows());
  }

  #drawRows(): void {
    if (!this.#isDrawDue) return;
    this.#isDrawDue = false;
    if (this.#claims.length > 0) fill(this.#rows, claimsTable(this.#claims, this.#page.goToLine));
    else fill(this.#rows, plot(this.#terms), termsTable(this.#terms));
  }
}
