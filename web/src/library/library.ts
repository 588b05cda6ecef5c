// The page's end of a worker that runs the library.

import type { Message, Request } from "./protocol.ts";
import { readyASpare, takeWorker, whenLoaded } from "./spare.ts";
import type { Letter, Reply } from "./worker.ts";

/** A request that fails is first sent a `failure` message. */
export type Ending = "finished" | "stopped" | "failed";

interface Pending {
  hear: (message: Message) => void;
  end: (ending: Ending) => void;
  hasFailed: boolean;
}

export class Library {
  #worker: Worker | undefined;
  /** The first is running. */
  #pending: Pending[] = [];

  /** Runs a request after those that came before it. */
  run(request: Request, hear: (message: Message) => void): Promise<Ending> {
    this.#worker ??= this.#startWorker();
    const worker = this.#worker;
    whenLoaded.then(
      () => worker.postMessage(request satisfies Letter),
      (error) => this.#receive({ type: "crash", text: `The solver could not be loaded: ${error}` }),
    );
    return new Promise((end) => this.#pending.push({ hear, end, hasFailed: false }));
  }

  /** A running worker hears nothing, and shared memory would need special headers. So it is replaced. */
  stop(): void {
    if (this.#pending.length === 0) return;
    this.#worker?.terminate();
    this.#worker = undefined;
    for (const { end, hasFailed } of this.#pending.splice(0)) end(hasFailed ? "failed" : "stopped");
  }

  #startWorker(): Worker {
    const worker = takeWorker();
    worker.onmessage = ({ data }: MessageEvent<Reply>): void => {
      if (worker === this.#worker) this.#receive(data);
    };
    worker.onerror = (): void => this.#receive({ type: "crash", text: "The solver could not be started." });
    return worker;
  }

  #receive(reply: Reply): void {
    const running = this.#pending[0];
    if (!running) return;
    if (reply.type === "end") {
      this.#pending.shift();
      readyASpare();
      running.end(running.hasFailed ? "failed" : "finished");
    } else if (reply.type === "crash") {
      this.#receive({ type: "failure", text: reply.text, mistake: null });
      this.stop();
    } else {
      running.hasFailed ||= reply.type === "failure";
      running.hear(reply);
    }
  }
}
