// A tile's shape, for the palette.

import { type Child, svg } from "../dom.ts";
import type { Brush } from "../library/protocol.ts";

export function shape({ shape: squares }: Brush): Child {
  if (squares.length === 0) return undefined;
  const xs = squares.map(([file]) => file);
  const ys = squares.map(([, rank]) => -rank);
  const [left, top] = [Math.min(...xs), Math.min(...ys)];
  const [width, height] = [Math.max(...xs) - left + 1, Math.max(...ys) - top + 1];
  const cells = squares.map(([file, rank]) => svg("rect", { x: file, y: -rank, width: 0.88, height: 0.88 }));
  const frame = { viewBox: `${left} ${top} ${width} ${height}`, width: 7 * width, height: 7 * height };
  return svg("svg", { ...frame, class: "shape", "aria-hidden": "true" }, ...cells);
}
