// The editor. Its colours, completions and mistakes all come from the library.

import { autocompletion, type Completion, type CompletionSource, completeFromList } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { lintKeymap, setDiagnostics } from "@codemirror/lint";
import { EditorState, StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, keymap, lineNumbers } from "@codemirror/view";
import { html } from "../dom.ts";
import type { Mistake, Reading, Word } from "../library/protocol.ts";

const setHighlights = StateEffect.define<DecorationSet>();

/** Until the library has read a change, the old colours move with the text. */
const highlights = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update: (old, { effects, changes }) => effects.find((it) => it.is(setHighlights))?.value ?? old.map(changes),
  provide: (field) => EditorView.decorations.from(field),
});

function completion({ name, usage, help }: Word): Completion {
  if (usage === "") return { label: name };
  return { label: name, detail: usage.slice(name.length), info: () => html("p", {}, help) };
}

export class Editor {
  readonly #view: EditorView;
  readonly #onEdit: (text: string) => void;
  #complete: CompletionSource = () => null;

  constructor(parent: HTMLElement, onEdit: (text: string) => void) {
    this.#view = new EditorView({ parent });
    this.#onEdit = onEdit;
  }

  /** Starts afresh, so that Undo cannot bring back another draft's text. */
  load(doc: string): void {
    const extensions = [
      lineNumbers(),
      history(),
      highlights,
      autocompletion({
        icons: false,
        override: [(context) => (this.#isInProse(context.pos) ? null : this.#complete(context))],
      }),
      // The page takes Mod-Enter. Tab is left alone, so that the keyboard can leave the editor.
      keymap.of([{ key: "Mod-Enter", run: () => true }, ...defaultKeymap, ...historyKeymap, ...lintKeymap]),
      EditorState.languageData.of(() => [{ commentTokens: { line: "#" } }]),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": "Model" }),
      EditorView.updateListener.of(({ docChanged, state }) => docChanged && this.#onEdit(state.doc.toString())),
    ];
    this.#view.setState(EditorState.create({ doc, extensions }));
  }

  offer(words: Word[]): void {
    this.#complete = completeFromList(words.map(completion));
  }

  highlight(ranges: Reading["highlights"]): void {
    const marks = ranges.filter(([from, to]) => from < to);
    const decorations = marks.map(([from, to, style]) => Decoration.mark({ class: style }).range(from, to));
    this.#view.dispatch({ effects: setHighlights.of(Decoration.set(decorations, true)) });
  }

  underline(mistake: Mistake | null): void {
    const diagnostics = mistake ? [{ ...mistake, severity: "error" as const }] : [];
    this.#view.dispatch(setDiagnostics(this.#view.state, diagnostics));
  }

  lineAt(offset: number): number {
    return this.#view.state.doc.lineAt(offset).number;
  }

  goToLine(number: number): void {
    const { doc } = this.#view.state;
    const { from, to } = doc.line(Math.max(1, Math.min(number, doc.lines)));
    this.#view.dispatch({ selection: { anchor: from, head: to }, scrollIntoView: true });
    this.#view.focus();
  }

  /** Nothing is completed in a comment, a label or a diagram. */
  #isInProse(offset: number): boolean {
    let isInProse = false;
    const { state } = this.#view;
    state.field(highlights).between(state.doc.lineAt(offset).from, offset, (from, to, { spec }) => {
      isInProse ||=
        spec.class === "comment"
          ? to > state.doc.lineAt(offset).from
          : spec.class === "text" && from < offset && offset < to;
    });
    return isInProse;
  }
}
