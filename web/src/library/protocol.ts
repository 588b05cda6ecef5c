// What the page asks of the library, and what it is told. `src/web/request.rs` and `message.rs` have the same types.

/** A model with the choices that the fields make. */
export interface Subject {
  name: string;
  text: string;
  /** Empty for none. */
  case: string;
  /** As they were typed. */
  params: Record<string, string>;
}

export interface Request {
  subject?: Subject;
  task: Task;
  bound?: number | undefined;
  /** In MiB. */
  memory?: number | undefined;
}

export type Task =
  | "words"
  | "read"
  | "draw"
  | { cells: string }
  | "gallery"
  | { play: { position: string; pending: string[]; click?: Click | undefined } }
  | "solve"
  | "unique"
  | { count: { by: string; classes: boolean } }
  | { facts: string | null }
  | "explain"
  | { finish: string }
  | { list: { skip: number; take: number; classes: boolean } }
  | "check"
  | { sweep: { ranges: string; measure: string } }
  | { export: { format: string; breakSymmetry: boolean } }
  | { prove: { count: boolean } };

export interface Click {
  brush: string;
  square: string;
}

export type Message =
  | { type: "words"; words: Word[] }
  | ({ type: "reading" } & Reading)
  | { type: "cells"; rows: string[][] }
  | { type: "gallery"; entries: (Entry & { text: string; svg: string })[] }
  | ({ type: "table" } & Table)
  | { type: "progress"; view: View; share: number | null }
  | ({ type: "answer" } & View)
  | { type: "board"; figure: Figure; json: string }
  | { type: "pageEnd"; hasMore: boolean }
  | ({ type: "claim" } & ClaimRow)
  | ({ type: "term" } & TermRow)
  | { type: "warning"; text: string }
  | { type: "failure"; text: string; mistake: Mistake | null }
  // The worker itself sends this one, with the files that the library has written.
  | { type: "download"; file: File };

export interface Word {
  name: string;
  /** Empty for a keyword. */
  usage: string;
  help: string;
}

export interface Reading {
  highlights: [from: number, to: number, style: string][];
  mistake: Mistake | null;
  outline: Outline | null;
}

export interface Mistake {
  from: number;
  to: number;
  message: string;
}

export interface Outline {
  statement: string;
  cases: string[];
  params: Param[];
}

export interface Param {
  name: string;
  sort: "integer" | "diagram" | "list";
  /** The model's own value, as it is written. */
  own: string;
}

/** A built-in model. */
export interface Entry {
  name: string;
  title: string;
  case: string;
  /** Whether its picture shows an answer. */
  isSolved: boolean;
}

export interface View {
  fields: [name: string, value: string][];
  text: string;
  figures: Figure[];
  json: string;
}

export interface Figure {
  caption: string;
  svg: string;
  tikz: string;
  position: string | null;
}

export interface ClaimRow {
  id: string;
  line: number;
  holds: boolean;
  value: string;
  expected: string | null;
  printed: string | null;
  json: string;
}

export interface TermRow {
  point: [name: string, value: number][];
  status: string;
  term: string | null;
  time: string;
  json: string;
}

/** A position, with the referee's ruling on it. */
export interface Table {
  figure: Figure;
  squares: Square[];
  brushes: Brush[];
  pending: string[];
  isValid: boolean;
  score: string | null;
  faults: Fault[];
  notes: string[];
}

export interface Square {
  name: string;
  holds: string;
  centre: [x: number, y: number];
  /** An SVG path. */
  outline: string;
}

export interface Brush {
  name: string;
  mark: string;
  sort: "piece" | "tile" | "route";
  /** The squares of a tile. */
  shape: [file: number, rank: number][];
}

export interface Fault {
  line: number;
  label: string | null;
  text: string;
  squares: string[];
  /** Whether something must be taken away. If not, more pieces may yet mend it. */
  isBroken: boolean;
}
