// The field of a diagram parameter: text to paste into, or a board to type into.

import { downloadText } from "../away/download.ts";
import { button, field, fill, html } from "../dom.ts";
import { Library } from "../library/library.ts";
import type { Param } from "../library/protocol.ts";
import type { Desk } from "../state/desk.ts";

type Cells = string[][];

const BLANK = ".";
const LONGEST_SIDE = 100;
const STEPS: Record<string, [down: number, across: number]> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
};

const reader = new Library();

export function gridField(desk: Desk, param: Param, value: string, set: (text: string) => void): HTMLElement {
  const placeholder = param.own.trim().replace(/^ +/gm, "");
  const rows = Math.min(placeholder.split("\n").length, 12);
  const text = html("textarea", { value, placeholder, rows, spellcheck: false, wrap: "off" });
  const board = html("div", { className: "grid-board" });
  text.oninput = (): void => {
    fill(board);
    set(text.value);
  };
  const write = (cells: Cells): void => {
    text.value = cells.map((row) => row.join(" ")).join("\n");
    set(text.value);
  };
  const open = (): void => {
    desk.allow();
    reader.stop();
    reader.run({ subject: desk.subject, task: { cells: param.name } }, (message) => {
      if (message.type === "failure") fill(board, html("pre", { className: "failure" }, message.text));
      if (message.type !== "cells") return;
      showBoard(board, message.rows, write);
      board.querySelector<HTMLElement>(".cells input")?.focus();
    });
  };
  const label = field(`${param.name}: paste one here`, text);
  const save = (): void => downloadText(`${desk.draft.name}-${param.name}`, "txt", `${text.value || placeholder}\n`);
  const actions = [button("Type it into a board", open), button("Download it", save, "quiet")];
  return html("div", { className: "grid-field" }, label, html("div", { className: "row" }, ...actions), board);
}

function showBoard(place: HTMLElement, first: Cells, write: (cells: Cells) => void): void {
  let cells = first;
  let kept: Cells = [];
  const table = html("div", { className: "cells" });
  const side = (value: number): HTMLInputElement =>
    html("input", {
      type: "number",
      min: "1",
      max: `${LONGEST_SIDE}`,
      value: `${value}`,
      required: true,
      className: "integer",
    });
  const width = side(cells[0]?.length ?? 1);
  const height = side(cells.length);
  /** Cells that a smaller size has cut off are kept, and come back with a larger one. */
  const resize = (): void => {
    if (!width.reportValidity() || !height.reportValidity()) return;
    for (const [row, line] of cells.entries()) kept[row] = Object.assign(kept[row] ?? [], line);
    cells = Array.from({ length: height.valueAsNumber }, (_, row) =>
      Array.from({ length: width.valueAsNumber }, (_, column) => kept[row]?.[column] ?? BLANK),
    );
    write(cells);
    showCells(table, cells, write);
  };
  width.onchange = height.onchange = resize;
  const empty = button("Empty it", () => {
    cells = [];
    kept = [];
    resize();
  });
  fill(place, html("div", { className: "row" }, field("width", width), field("height", height), empty), table);
  showCells(table, cells, write);
}

function showCells(table: HTMLElement, cells: Cells, write: (cells: Cells) => void): void {
  const inputs: HTMLInputElement[][] = cells.map((line, row) =>
    line.map((cell, column) => {
      const input = html("input", {
        value: cell === BLANK ? "" : cell,
        ariaLabel: `row ${row + 1}, column ${column + 1}`,
        // Tab passes the board in one step, and the arrows move within it.
        tabIndex: row + column === 0 ? 0 : -1,
        autocapitalize: "off",
      });
      input.onfocus = (): void => input.select();
      input.oninput = (): void => {
        line[column] = input.value.replace(/\s/g, "") || BLANK;
        write(cells);
      };
      input.onkeydown = (event): void => {
        const step = STEPS[event.key];
        if (!step) return;
        event.preventDefault();
        inputs[row + step[0]]?.[column + step[1]]?.focus();
      };
      return input;
    }),
  );
  fill(table, ...inputs.map((line) => html("div", {}, ...line)));
}
