// The draft in hand. Every change is saved at once, and the parts of the page hear of it from here.

import type { Subject } from "../library/protocol.ts";
import { areEqual, type Draft, draftOf, subjectOf } from "./draft.ts";
import * as shelf from "./shelf.ts";

/** `subject` is a change of the text, the case or a parameter, and `allowed` means that the model may now run. */
export type Change = "opened" | "subject" | "position" | "name" | "allowed";

export class Desk {
  #kept: shelf.Kept = { id: shelf.newId(), draft: draftOf("", ""), mayRun: false, savedAt: 0 };
  #listeners: [Change[], () => void][] = [];
  /** False once the browser has refused to store the draft as it now stands. */
  isSaved = true;

  get id(): string {
    return this.#kept.id;
  }

  get draft(): Draft {
    return this.#kept.draft;
  }

  get subject(): Subject {
    return subjectOf(this.draft);
  }

  get mayRun(): boolean {
    return this.#kept.mayRun;
  }

  on(changes: Change[], listener: () => void): void {
    this.#listeners.push([changes, listener]);
  }

  /** Opens a draft beside the others. One that is kept already is not kept twice. */
  open(draft: Draft, mayRun: boolean): void {
    const same = shelf.all().find((kept) => areEqual(kept.draft, draft));
    this.resume(same ?? { id: shelf.newId(), draft, mayRun, savedAt: 0 });
    if (!same) this.#save({}, "name");
  }

  resume(kept: shelf.Kept): void {
    this.#kept = kept;
    this.isSaved = true;
    this.#remember();
    this.#tell("opened");
  }

  edit(change: Partial<Omit<Subject, "name">>): void {
    this.#save({ draft: { ...this.draft, ...change } }, "subject");
  }

  rename(name: string): void {
    this.#save({ draft: { ...this.draft, name } }, "name");
  }

  setPosition(position: string): void {
    if (position !== this.draft.position) this.#save({ draft: { ...this.draft, position } }, "position");
  }

  /** The user has asked something of the model. */
  allow(): void {
    if (!this.mayRun) this.#save({ mayRun: true }, "allowed");
  }

  #save(fields: Partial<shelf.Kept>, change: Change): void {
    // If another tab has changed this draft, both versions are kept.
    const stored = shelf.find(this.id);
    const isTaken = stored !== undefined && stored.savedAt !== this.#kept.savedAt;
    const next = { ...this.#kept, ...fields, id: isTaken ? shelf.newId() : this.id };
    const savedAt = Math.max(Date.now(), next.savedAt + 1);
    this.isSaved = shelf.keep({ ...next, savedAt });
    this.#kept = this.isSaved ? { ...next, savedAt } : next;
    this.#remember();
    this.#tell(change);
  }

  /** A tab's history survives a reload, and is the tab's own. */
  #remember(): void {
    if (history.state !== this.id) history.replaceState(this.id, "");
  }

  #tell(change: Change): void {
    for (const [changes, listener] of this.#listeners) if (changes.includes(change)) listener();
  }
}
