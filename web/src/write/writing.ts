// The left half of the page: the editor, what is wrong with the model, and its fields.

import { button, fill, html, part } from "../dom.ts";
import { Library } from "../library/library.ts";
import type { Message, Mistake, Outline, Subject, View } from "../library/protocol.ts";
import type { Desk } from "../state/desk.ts";
import { Editor } from "./editor.ts";
import { Fields } from "./fields.ts";

/** Grounding can be slow, so it waits for a pause in the typing. */
const PAUSE_MILLISECONDS = 250;

export class Writing {
  /** Hears the puzzle's statement and its empty board, or that there is none to show. */
  onPreview: (outline: Outline | null, board: View | null) => void = () => {};

  readonly #desk: Desk;
  readonly #editor: Editor;
  readonly #fields: Fields;
  readonly #reader = new Library();
  readonly #grounder = new Library();
  /** Counts changes, so that a late reply is not laid on a newer text. */
  #revision = 0;
  #timer: number | undefined;

  constructor(desk: Desk) {
    this.#desk = desk;
    this.#editor = new Editor(part("editor", HTMLElement), (text) => desk.edit({ text }));
    this.#fields = new Fields(desk);
    desk.on(["opened"], () => {
      this.#editor.load(desk.draft.text);
      this.onPreview(null, null);
    });
    desk.on(["opened", "subject", "allowed"], () => this.#read());
    this.#reader.run({ task: "words" }, (message) => message.type === "words" && this.#editor.offer(message.words));
  }

  goToLine(line: number): void {
    this.#editor.goToLine(line);
  }

  /** Underlines a mistake that a run has found, unless the model or its fields have changed since. */
  blame(subject: Subject, mistake: Mistake | null): void {
    if (mistake && JSON.stringify(subject) === JSON.stringify(this.#desk.subject)) this.#showMistake(mistake);
  }

  #read(): void {
    const revision = ++this.#revision;
    clearTimeout(this.#timer);
    this.#grounder.stop();
    this.#reader.run({ subject: this.#desk.subject, task: "read" }, (message) => {
      if (revision !== this.#revision) return;
      this.#showFailure(message);
      if (message.type !== "reading") return;
      const { highlights, mistake, outline } = message;
      this.#editor.highlight(highlights);
      this.#showMistake(mistake);
      if (!outline) return;
      this.#fields.show(outline);
      if (this.#desk.mayRun) this.#timer = window.setTimeout(() => this.#ground(outline), PAUSE_MILLISECONDS);
      else this.onPreview(outline, null);
    });
  }

  #ground(outline: Outline): void {
    const revision = this.#revision;
    this.#grounder.run({ subject: this.#desk.subject, task: "draw" }, (message) => {
      if (revision !== this.#revision) return;
      if (message.type === "answer") this.onPreview(outline, message);
      if (message.type === "failure") this.onPreview(outline, null);
      this.#showFailure(message);
    });
  }

  #showFailure(message: Message): void {
    if (message.type !== "failure") return;
    if (message.mistake) this.#showMistake(message.mistake);
    else fill(part("mistake", HTMLElement), html("pre", {}, message.text));
  }

  #showMistake(mistake: Mistake | null): void {
    this.#editor.underline(mistake);
    const place = part("mistake", HTMLElement);
    fill(place);
    if (!mistake) return;
    const line = this.#editor.lineAt(mistake.from);
    fill(
      place,
      button(`Line ${line}`, () => this.goToLine(line), "link"),
      html("span", {}, mistake.message),
    );
  }
}
