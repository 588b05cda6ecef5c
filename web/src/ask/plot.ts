// A sweep's terms against its last parameter, with a line for each value of the others.

import { svg } from "../dom.ts";
import type { TermRow } from "../library/protocol.ts";

const BOX = { width: 520, height: 240, left: 56, right: 16, top: 12, bottom: 40 };
const MOST_TICKS = 6;
/** Terms with so many more digits than the smallest are drawn on a logarithmic scale. */
const DIGITS_FOR_LOGARITHMS = 3;
const LINE_COLOURS = 4;

/** A term can be too large for a float. */
function logarithm(digits: string): number {
  return Math.log10(Number(`0.${digits.slice(0, 15)}`)) + digits.length;
}

/** Maps the values to a stretch of the picture, and gives round numbers among them. */
function axis(values: number[], from: number, to: number): { at: (value: number) => number; ticks: number[] } {
  const low = Math.floor(Math.min(...values));
  const high = Math.max(Math.ceil(Math.max(...values)), low + 1);
  const rough = (high - low) / MOST_TICKS;
  const power = 10 ** Math.max(0, Math.floor(Math.log10(rough)));
  const step = [1, 2, 5].map((factor) => factor * power).find((step) => step >= rough) ?? 10 * power;
  const ticks = Array.from({ length: MOST_TICKS + 1 }, (_, index) => (Math.ceil(low / step) + index) * step);
  return {
    at: (value) => from + ((value - low) / (high - low)) * (to - from),
    ticks: ticks.filter((tick) => tick <= high),
  };
}

export function plot(rows: TermRow[]): SVGElement | undefined {
  const known = rows.flatMap(({ point, term }) => (term === null ? [] : [{ point, term }]));
  const lengths = known.map(({ term }) => term.length);
  const hasNegative = known.some(({ term }) => term.startsWith("-"));
  const isLogarithmic = !hasNegative && Math.max(...lengths) - Math.min(...lengths) >= DIGITS_FOR_LOGARITHMS;
  const dots = known
    .map(({ point, term }) => ({
      line: point.slice(0, -1).join(),
      label: `${point.map((pair) => pair.join(" = ")).join(", ")}: ${term}`,
      x: point.at(-1)?.[1] ?? 0,
      y: isLogarithmic ? logarithm(term) : Number(term),
    }))
    .filter(({ y }) => Number.isFinite(y));
  if (dots.length < 2) return undefined;

  const { width, height, left, right, top, bottom } = BOX;
  const across = axis(
    dots.map(({ x }) => x),
    left,
    width - right,
  );
  const up = axis(
    dots.map(({ y }) => y),
    height - bottom,
    top,
  );
  const rule = (tick: number): SVGElement => {
    const y = up.at(tick);
    const label = isLogarithmic ? ["10", svg("tspan", { dy: -5, "font-size": 9 }, `${tick}`)] : [`${tick}`];
    const text = svg("text", { x: left - 10, y: y + 4, "text-anchor": "end" }, ...label);
    return svg("g", {}, svg("line", { x1: left, x2: width - right, y1: y, y2: y }), text);
  };
  const line = (name: string, index: number): SVGElement => {
    const own = dots.filter(({ line }) => line === name);
    const points = own.map(({ x, y }) => `${across.at(x)},${up.at(y)}`).join(" ");
    const marks = own.map(({ x, y, label }) =>
      svg("circle", { cx: across.at(x), cy: up.at(y), r: 3.5 }, svg("title", {}, label)),
    );
    return svg("g", { class: `line-${index % LINE_COLOURS}` }, svg("polyline", { points }), ...marks);
  };
  return svg(
    "svg",
    { class: "plot", viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": "A plot of the table below" },
    ...up.ticks.map(rule),
    ...across.ticks.map((tick) => svg("text", { x: across.at(tick), y: height - bottom + 18 }, `${tick}`)),
    svg("text", { x: (left + width - right) / 2, y: height - 4 }, known[0]?.point.at(-1)?.[0]),
    ...[...new Set(dots.map(({ line }) => line))].map(line),
  );
}
