// The library's picture of a position, under a layer of squares that take clicks and keys.

import { fill, html, picture, svg } from "../dom.ts";
import type { Square, Table } from "../library/protocol.ts";

const DIRECTIONS: Record<string, [x: number, y: number]> = {
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
};
/** An arrow prefers a square that is straight ahead to a nearer one at the side. */
const COST_OF_SIDEWAYS = 3;

/** The board may have holes or several levels, so an arrow goes by the picture. */
function neighbour(squares: Square[], from: Square, [x, y]: [number, number]): Square {
  let best = { square: from, cost: Number.POSITIVE_INFINITY };
  for (const square of squares) {
    const across = square.centre[0] - from.centre[0];
    const down = square.centre[1] - from.centre[1];
    const ahead = across * x + down * y;
    const cost = ahead + COST_OF_SIDEWAYS * Math.abs(across * y - down * x);
    if (ahead > 0 && cost < best.cost) best = { square, cost };
  }
  return best.square;
}

export class Board {
  readonly #image = html("div");
  readonly #layer = svg("svg", { role: "group", "aria-label": "Board" });
  readonly element = html("div", { className: "paper board" }, html("div", {}, this.#image, this.#layer));
  readonly #paths = new Map<string, SVGElement>();
  /** Hears a key, or `Enter` for a click, and says whether it meant anything. */
  readonly #press: (square: string, key: string) => boolean;
  #outlines = "";
  #latest: Table | undefined;

  constructor(press: (square: string, key: string) => boolean) {
    this.#press = press;
  }

  show(table: Table): void {
    this.#latest = table;
    const image = picture(table.figure.svg, "");
    // The old picture stays until the new one is ready, or the board would flicker.
    image.onload = (): void => {
      if (table !== this.#latest) return;
      fill(this.#image, image);
      this.#layer.setAttribute("viewBox", /viewBox="([^"]*)"/.exec(table.figure.svg)?.[1] ?? "");
    };
    const outlines = table.squares.map(({ name, outline }) => name + outline).join();
    if (outlines !== this.#outlines) this.#lay(table.squares);
    this.#outlines = outlines;
    for (const { name, holds } of table.squares) {
      const path = this.#paths.get(name);
      path?.setAttribute("aria-label", holds === "." ? name : `${name}, ${holds}`);
      path?.classList.toggle("pending", table.pending.includes(name));
    }
  }

  #lay(squares: Square[]): void {
    this.#paths.clear();
    this.#layer.replaceChildren();
    for (const square of squares) {
      // Tab passes the board in one step, and the arrows move within it.
      const path = svg("path", { d: square.outline, role: "button", tabindex: square === squares[0] ? 0 : -1 });
      path.onclick = (): boolean => this.#press(square.name, "Enter");
      path.addEventListener("focus", () => {
        this.#layer.querySelector("[tabindex='0']")?.setAttribute("tabindex", "-1");
        path.setAttribute("tabindex", "0");
      });
      path.onkeydown = (event): void => {
        if (event.ctrlKey || event.metaKey || event.altKey) return;
        const direction = DIRECTIONS[event.key];
        if (direction) this.#paths.get(neighbour(squares, square, direction).name)?.focus();
        if (direction || this.#press(square.name, event.key)) event.preventDefault();
      };
      this.#paths.set(square.name, path);
      this.#layer.append(path);
    }
  }
}
