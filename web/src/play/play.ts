// The Play tab. The library makes each click and judges the result; the page keeps only the position's text.

import { pictureDownloads } from "../ask/figure.ts";
import { Output } from "../ask/output.ts";
import { button, chip, fill, html, part } from "../dom.ts";
import { Library } from "../library/library.ts";
import type { Brush, Click, Table } from "../library/protocol.ts";
import type { Page } from "../page.ts";
import { areEqual } from "../state/draft.ts";
import { Board } from "./board.ts";
import { ruling } from "./ruling.ts";
import { shape } from "./shape.ts";

/** No kind has this name, so it clears a square. */
const ERASER = "";
const HINTS: Record<Brush["sort"], string> = {
  piece: "Click a square to put a piece on it, and again to take it off. You can also type a letter or a digit.",
  tile: "Click each square of a tile to lay it, and any of them to lift it.",
  route:
    "Click the route’s squares in order. Go back over a step to undo it, or click the last square to start afresh.",
};

export class Play {
  readonly #page: Page;
  readonly #referee = new Library();
  readonly #output: Output;
  readonly #board = new Board((square, key) => this.#press(square, key));
  readonly #palette = html("div", { className: "chips", role: "radiogroup", ariaLabel: "What a click puts down" });
  readonly #hint = html("p", { className: "about" });
  readonly #ruling = html("div", { className: "ruling", role: "status" });
  readonly #downloads = html("figcaption");
  readonly #text = html("textarea", { rows: 8, spellcheck: false, wrap: "off", ariaLabel: "Position" });
  readonly #undo = button("Undo", () => this.#takeBack());
  #earlier: string[] = [];
  #brushes: Brush[] = [];
  #brush = ERASER;
  #pending: string[] = [];
  /** Each click is made on the result of the one before. */
  #turns: Promise<unknown> = Promise.resolve();
  /** Counts the times that the clicks in waiting have been dropped. */
  #round = 0;
  #isShown = false;
  /** A position that the output has just given, and so still speaks of. */
  #answered: string | undefined;

  constructor(page: Page) {
    this.#page = page;
    this.#output = new Output(page);
    const actions = html(
      "div",
      { className: "row" },
      button("Fill in the rest", () => this.#finish(), "primary"),
      button("What is forced?", () => this.#output.run({ task: { facts: page.desk.draft.position.trim() || null } })),
      this.#undo,
      button("Clear", () => this.setPosition("")),
    );
    const figure = html("figure", {}, this.#board.element, this.#downloads);
    const asText = html("details", {}, html("summary", {}, "The position as text"), this.#text);
    fill(
      part("play", HTMLElement),
      this.#palette,
      this.#hint,
      figure,
      actions,
      this.#ruling,
      this.#output.element,
      asText,
    );
    this.#text.oninput = (): void => this.setPosition(this.#text.value);
    page.desk.on(["opened"], () => {
      this.#earlier = [];
      this.#board.element.hidden = true;
    });
    page.desk.on(["opened", "position"], () => {
      this.#text.value = page.desk.draft.position;
      this.#undo.disabled = this.#earlier.length === 0;
      if (page.desk.draft.position !== this.#answered) this.#output.clear();
      this.#answered = undefined;
    });
    page.desk.on(["subject"], () => this.#redraw());
  }

  /** To open the tab is to ask for the model to be run. */
  setShown(isShown: boolean): void {
    this.#isShown = isShown;
    if (isShown) this.#page.desk.allow();
    this.#redraw();
  }

  setPosition(position: string): void {
    this.#advance(position);
    this.#redraw();
  }

  #advance(position: string): void {
    const { desk } = this.#page;
    if (position !== desk.draft.position) this.#earlier.push(desk.draft.position);
    desk.setPosition(position);
  }

  #takeBack(): void {
    this.#page.desk.setPosition(this.#earlier.pop() ?? "");
    this.#redraw();
  }

  #redraw(): void {
    this.#round += 1;
    this.#pending = [];
    this.#referee.stop();
    if (this.#isShown) this.#take(undefined);
  }

  #press(square: string, key: string): boolean {
    const marked = (mark: string): string | undefined => this.#brushes.find((brush) => brush.mark === mark)?.name;
    const named = new Map([
      ["Enter", this.#brush],
      [" ", this.#brush],
      ["Backspace", ERASER],
      ["Delete", ERASER],
    ]);
    const brush = named.get(key) ?? marked(key) ?? marked(key.toUpperCase());
    if (brush !== undefined) this.#take({ brush, square });
    return brush !== undefined;
  }

  #take(click: Click | undefined): void {
    const round = this.#round;
    this.#turns = this.#turns.then(() => round === this.#round && this.#judge(click));
  }

  #judge(click: Click | undefined): Promise<unknown> {
    const { subject, draft } = this.#page.desk;
    const task = { play: { position: draft.position, pending: this.#pending, click } };
    return this.#referee.run({ subject, task }, (message) => {
      if (message.type === "table") {
        if (click) this.#advance(message.figure.position ?? "");
        this.#show(message);
      } else if (message.type === "failure") {
        this.#board.element.hidden = true;
        fill(this.#downloads);
        fill(this.#ruling, html("pre", { className: "failure" }, message.text));
      }
    });
  }

  #show(table: Table): void {
    this.#pending = table.pending;
    if (JSON.stringify(table.brushes) !== JSON.stringify(this.#brushes)) this.#offer(table.brushes);
    this.#board.element.hidden = false;
    this.#board.show(table);
    fill(this.#downloads, ...pictureDownloads(this.#page.desk.draft.name, table.figure));
    fill(this.#ruling, ...ruling(table, this.#page.goToLine));
  }

  #offer(brushes: Brush[]): void {
    const choose = (brush: Brush | undefined): void => {
      this.#brush = brush?.name ?? ERASER;
      fill(this.#hint, brush ? HINTS[brush.sort] : "Click a square to clear it.");
    };
    this.#brushes = brushes;
    choose(brushes[0]);
    const chips = [...brushes, undefined].map((brush) =>
      chip("brush", brush ? [shape(brush), brush.mark] : ["Erase"], brush === brushes[0], () => {
        choose(brush);
        // What was half laid is of another tile or route.
        if (this.#pending.length > 0) this.#redraw();
      }),
    );
    fill(this.#palette, ...chips);
  }

  /** The answer goes on the board, from where Undo takes it back. */
  #finish(): void {
    const { draft } = this.#page.desk;
    const task = draft.position.trim() === "" ? "solve" : { finish: draft.position };
    this.#output.run({ task }, (message) => {
      const isCurrent = areEqual(draft, this.#page.desk.draft);
      if (message.type !== "answer" || !isCurrent) return message;
      const position = message.figures[0]?.position;
      this.#answered = position ?? undefined;
      if (position) this.setPosition(position);
      return { ...message, figures: [] };
    });
  }
}
