import type { Subject } from "../library/protocol.ts";

/** All that a user has written about one puzzle. Links and stored drafts hold it in this form, as version 1. */
export interface Draft extends Subject {
  position: string;
}

export function draftOf(name: string, text: string, chosenCase = ""): Draft {
  return { name, text, case: chosenCase, params: {}, position: "" };
}

export function subjectOf({ name, text, case: chosenCase, params }: Draft): Subject {
  return { name, text, case: chosenCase, params };
}

export function areEqual(a: Draft, b: Draft): boolean {
  return JSON.stringify(subjectOf(a)) === JSON.stringify(subjectOf(b)) && a.position === b.position;
}

/** Takes the fields of a draft from JSON that anyone may have written. */
export function readDraft(json: unknown): Draft {
  const fields: Record<string, unknown> = Object(json);
  const string = (value: unknown): string => {
    if (typeof value !== "string") throw new Error("it does not hold a model");
    // The editor counts a line's end as one character, so the library must too.
    return value.replace(/\r\n?/g, "\n");
  };
  const params = Object.entries(Object(fields.params)).map(([name, value]) => [name, string(value)]);
  return {
    ...draftOf(string(fields.name), string(fields.text), string(fields.case)),
    params: Object.fromEntries(params),
    position: string(fields.position),
  };
}
