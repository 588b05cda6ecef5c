// The draft's name, and the list of those that the browser keeps.

import { button, fill, html, part } from "../dom.ts";
import type { Desk } from "../state/desk.ts";
import { draftOf } from "../state/draft.ts";
import * as shelf from "../state/shelf.ts";

const STARTER = `# How few knights can occupy or attack every square?
param n = 6
board n by n

piece N = knight

require "every square is covered": N | attacks(N) == squares
minimize count(N)
`;

export function setUpDrafts(desk: Desk): void {
  const name = part("name", HTMLInputElement);
  name.oninput = (): void => desk.rename(name.value);
  desk.on(["opened"], () => {
    name.value = desk.draft.name;
  });
  desk.on(["opened", "subject", "position", "name", "allowed"], () => {
    document.title = `${desk.draft.name} · Dudeney`;
    part("unsaved", HTMLElement).hidden = desk.isSaved;
    part("stranger", HTMLElement).hidden = desk.mayRun;
  });
  addEventListener("beforeunload", (event) => desk.isSaved || event.preventDefault());
  part("new", HTMLElement).onclick = (): void => desk.open(draftOf("untitled", STARTER), true);
  part("show-drafts", HTMLElement).onclick = (): void => {
    listDrafts(desk);
    part("drafts", HTMLDialogElement).showModal();
  };
}

function listDrafts(desk: Desk): void {
  const item = (kept: shelf.Kept): HTMLElement => {
    const name = kept.draft.name || "untitled";
    const open = (): void => {
      part("drafts", HTMLDialogElement).close();
      if (kept.id !== desk.id) desk.resume(kept);
    };
    const remove = (): void => {
      if (!confirm(`Delete the draft “${name}” for good?`)) return;
      shelf.remove(kept.id);
      listDrafts(desk);
    };
    const saved = new Date(kept.savedAt).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
    const last = kept.id === desk.id ? html("small", {}, "open") : button("Delete", remove, "quiet");
    return html("li", {}, button(name, open, "link"), html("small", {}, saved), last);
  };
  fill(part("drafts-list", HTMLElement), ...shelf.all().map(item));
}
