import type { Mistake, Subject } from "./library/protocol.ts";
import type { Desk } from "./state/desk.ts";

/** What one part of the page can ask of the others. */
export interface Page {
  desk: Desk;
  goToLine: (line: number) => void;
  blame: (subject: Subject, mistake: Mistake | null) => void;
  play: (position: string) => void;
}
