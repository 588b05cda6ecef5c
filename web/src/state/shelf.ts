// The drafts that this browser keeps, each under a key of its own.

import { type Draft, readDraft } from "./draft.ts";

const PREFIX = "dudeney.draft.v1.";

export interface Kept {
  id: string;
  draft: Draft;
  /** False for a model from a link, until its reader asks something of it. */
  mayRun: boolean;
  /** In milliseconds since 1970. */
  savedAt: number;
}

export function newId(): string {
  return crypto.getRandomValues(new Uint32Array(2)).join("-");
}

export function find(id: string): Kept | undefined {
  try {
    const { draft, mayRun, savedAt } = JSON.parse(localStorage.getItem(PREFIX + id) ?? "");
    return { id, draft: readDraft(draft), mayRun: mayRun === true, savedAt: Number(savedAt) };
  } catch {
    return undefined;
  }
}

/** The latest comes first. A browser that forbids storage has none. */
export function all(): Kept[] {
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
    return keys.flatMap((key) => find(key.slice(PREFIX.length)) ?? []).sort((a, b) => b.savedAt - a.savedAt);
  } catch {
    return [];
  }
}

/** Says whether the browser took it. */
export function keep({ id, ...rest }: Kept): boolean {
  try {
    localStorage.setItem(PREFIX + id, JSON.stringify(rest));
    return true;
  } catch {
    return false;
  }
}

export function remove(id: string): void {
  if (find(id)) localStorage.removeItem(PREFIX + id);
}
