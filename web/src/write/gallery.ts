// The built-in models. The site's build has asked the library for them, and for their pictures.

import gallery from "../../generated/gallery.json";
import { fill, html, part } from "../dom.ts";
import type { Entry } from "../library/protocol.ts";
import type { Desk } from "../state/desk.ts";
import { draftOf } from "../state/draft.ts";

const ENTRIES: Entry[] = gallery;

export async function openBuiltIn(desk: Desk, name: string): Promise<void> {
  const entry = ENTRIES.find((entry) => entry.name === name);
  if (!entry) throw new Error(`no built-in model is called “${name}”`);
  const response = await fetch(`gallery/${name}.puzzle`);
  if (!response.ok) throw new Error(`the server has no model “${name}”`);
  desk.open(draftOf(name, await response.text(), entry.case), true);
}

export function showGallery(): void {
  const dialog = part("gallery", HTMLDialogElement);
  const search = part("gallery-search", HTMLInputElement);
  const cards = ENTRIES.map(({ name, title, isSolved }) => {
    const onclick = (): void => {
      dialog.close();
      location.replace(`#model=${name}`);
    };
    const image = html("img", {
      loading: "lazy",
      src: `gallery/${name}.svg`,
      alt: "",
      className: isSolved ? "solved" : "",
    });
    const card = html("button", { type: "button", onclick }, html("div", { className: "paper" }, image), title);
    return { words: `${name} ${title}`.toLowerCase(), item: html("li", {}, card) };
  });
  const filter = (): void => {
    const found = cards.filter(({ words }) => words.includes(search.value.trim().toLowerCase()));
    fill(part("gallery-cards", HTMLElement), ...found.map(({ item }) => item));
  };
  search.oninput = filter;
  filter();
  dialog.showModal();
}
