// Runs a request, with a clock and a Stop button, and shows what it sends.

import { downloadText } from "../away/download.ts";
import { button, fill, html } from "../dom.ts";
import { type Ending, Library } from "../library/library.ts";
import type { Message, Request } from "../library/protocol.ts";
import type { Page } from "../page.ts";
import { Results } from "./results.ts";

const ENDINGS: Record<Ending, string> = {
  finished: "Finished in",
  stopped: "Stopped after",
  failed: "Gave up after",
};
const CLOCK_MILLISECONDS = 100;

export class Output {
  readonly element = html("div", { className: "output" });
  readonly #page: Page;
  readonly #solver = new Library();
  readonly #changed = html("p", { className: "notice" }, "The model has changed since this was asked.");
  #asked = "";

  constructor(page: Page) {
    this.#page = page;
    page.desk.on(["opened"], () => this.clear());
    page.desk.on(["subject"], () => {
      this.#changed.hidden = this.#asked === JSON.stringify({ ...page.desk.subject, name: "" });
    });
  }

  clear(): void {
    this.#solver.stop();
    fill(this.element);
  }

  /** `hear` is told each message too, and may give another to show in its place. */
  async run(request: Omit<Request, "subject">, hear = (message: Message): Message => message): Promise<Ending> {
    const { desk } = this.#page;
    desk.allow();
    this.#solver.stop();
    const subject = desk.subject;
    this.#asked = JSON.stringify({ ...subject, name: "" });
    this.#changed.hidden = true;

    const results = new Results(this.#page, subject);
    const began = performance.now();
    const seconds = (digits: number): string => `${((performance.now() - began) / 1000).toFixed(digits)} s`;
    const standing = html("span", { role: "status" }, "Running");
    const clock = html("span");
    const stop = button("Stop", () => this.#solver.stop(), "stop");
    const header = html("div", { className: "standing" }, standing, clock, results.progress, stop);
    fill(this.element, header, this.#changed, results.element);
    const timer = setInterval(() => fill(clock, seconds(1)), CLOCK_MILLISECONDS);

    const ending = await this.#solver.run({ ...request, subject }, (message) => results.show(hear(message)));
    clearInterval(timer);
    fill(standing, `${ENDINGS[ending]} ${seconds(2)}`);
    const json = results.json();
    const saveJson = json !== "" && button("JSON", () => downloadText(subject.name, "json", json), "quiet");
    for (const gone of [clock, results.progress, stop]) gone.remove();
    if (saveJson) header.append(saveJson);
    results.end(ending);
    return ending;
  }
}
