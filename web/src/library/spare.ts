// A worker takes longer to start than most puzzles take to solve, so one is kept ready.

import wasmUrl from "../../generated/dudeney_bg.wasm?url";
import type { Letter } from "./worker.ts";

/** It is compiled once for all workers. Streaming would need the server to name its type. */
export const whenLoaded: Promise<WebAssembly.Module> = fetch(wasmUrl)
  .then((response) => response.arrayBuffer())
  .then((bytes) => WebAssembly.compile(bytes));

let spare: Worker | undefined;

function startWorker(...letters: Letter[]): Worker {
  const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
  const post = (module: WebAssembly.Module): void => {
    for (const letter of [module, ...letters]) worker.postMessage(letter);
  };
  // A failure to load is reported by the request that needs it.
  whenLoaded.then(post, () => {});
  return worker;
}

export function readyASpare(): void {
  if (spare) return;
  spare = startWorker("rehearse");
  // Its taker would wait for ever, having missed the error.
  spare.onerror = (): void => {
    spare = undefined;
  };
}

export function takeWorker(): Worker {
  const worker = spare ?? startWorker();
  spare = undefined;
  return worker;
}
