// Runs the library's requests, one after another, away from the page's thread.

import { zipSync } from "fflate";
import { initSync, respond } from "../../generated/dudeney.js";
import { fileStem } from "../away/download.ts";
import type { Message, Request } from "./protocol.ts";

/** The module comes first, and once. */
export type Letter = WebAssembly.Module | Request | "rehearse";

/** After a crash the library's memory is in no known state, so the worker must not be used again. */
export type Reply = Message | { type: "end" } | { type: "crash"; text: string };

const OUT_OF_MEMORY = "The run needed more memory than the page can have.";

class Crash extends Error {}

let isRehearsing = false;

function reply(reply: Reply): void {
  if (!isRehearsing) postMessage(reply);
}

let files: [name: string, bytes: Uint8Array<ArrayBuffer>][] = [];

// `src/web/host.rs` calls these.
Object.assign(globalThis, {
  dudeneyHost: {
    message: (json: string): void => reply(JSON.parse(json)),
    // The bytes are a view of the library's memory, so they are copied.
    file: (name: string, bytes: Uint8Array): number => files.push([name, bytes.slice()]),
    panicked(text: string): never {
      throw new Crash(`This is a fault in dudeney, not in your model: ${text}`);
    },
    exhausted(): never {
      throw new Crash(OUT_OF_MEMORY);
    },
  },
});

/** One file goes as it is. A certificate has several, which go in a folder in a zip file. */
function pack(stem: string): File | undefined {
  const [first, second] = files;
  if (first && !second)
    return new File(
      [first[1]],
      first[0].replace(/^[^.]*/, () => stem),
    );
  if (!second) return undefined;
  const folder = `${stem}-certificate`;
  return new File([zipSync({ [folder]: Object.fromEntries(files) }, { level: 1 })], `${folder}.zip`);
}

function answer(request: Request): void {
  // Rust's strings cannot hold half of a surrogate pair.
  respond(JSON.stringify(request, (_, value) => (typeof value === "string" ? value.toWellFormed() : value)));
  const file = pack(fileStem(request.subject?.name ?? ""));
  files = [];
  if (file) reply({ type: "download", file });
  reply({ type: "end" });
}

/** A browser compiles each function when it is first called, which would be most of a first question's time. */
function rehearse(): void {
  const text = "board 5 by 5\npiece K = knight\nrequire peaceful(K)\nmaximize count(K)";
  const subject = { name: "rehearsal", text, case: "", params: {} };
  isRehearsing = true;
  try {
    answer({ subject, task: "solve" });
    answer({ subject, task: { count: { by: "", classes: true } } });
  } finally {
    isRehearsing = false;
  }
}

addEventListener("message", ({ data }: MessageEvent<Letter>) => {
  try {
    if (data instanceof WebAssembly.Module) initSync({ module: data });
    else if (data === "rehearse") rehearse();
    else answer(data);
  } catch (error) {
    reply({ type: "crash", text: error instanceof Crash ? error.message : `The browser ended the run: ${error}` });
  }
});
