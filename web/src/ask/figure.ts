import { downloadText } from "../away/download.ts";
import { button, html, picture } from "../dom.ts";
import type { Figure } from "../library/protocol.ts";

export function pictureDownloads(name: string, figure: Figure): HTMLElement[] {
  return [
    button("SVG", () => downloadText(name, "svg", figure.svg), "quiet"),
    button("TikZ", () => downloadText(name, "tex", figure.tikz), "quiet"),
  ];
}

/** A board, with its downloads. `play` is given if it can be put on the board for playing. */
export function figureView(name: string, figure: Figure, play?: (position: string) => void): HTMLElement {
  const { caption, position } = figure;
  const image = picture(figure.svg, position ?? "The board");
  const playIt = play && position !== null && button("Play from here", () => play(position), "quiet");
  const words = html("figcaption", {}, caption && html("span", {}, caption), ...pictureDownloads(name, figure), playIt);
  return html("figure", {}, html("div", { className: "paper" }, image), words);
}
