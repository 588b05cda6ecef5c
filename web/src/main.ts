// Joins the parts of the page, and opens the first draft.

import { Ask } from "./ask/ask.ts";
import { setUpAway } from "./away/away.ts";
import { fill, part } from "./dom.ts";
import type { Page } from "./page.ts";
import { Play } from "./play/play.ts";
import { Desk } from "./state/desk.ts";
import { readLink } from "./state/link.ts";
import * as shelf from "./state/shelf.ts";
import { setUpTabs } from "./tabs.ts";
import { setUpDrafts } from "./write/drafts.ts";
import { openBuiltIn, showGallery } from "./write/gallery.ts";
import { Writing } from "./write/writing.ts";

const FIRST_MODEL = "306-crowded-chessboard";

const desk = new Desk();
const writing = new Writing(desk);
const page: Page = {
  desk,
  goToLine: (line) => writing.goToLine(line),
  blame: (subject, mistake) => writing.blame(subject, mistake),
  play: (position) => {
    play.setPosition(position);
    showTab("play");
    part("play-tab", HTMLElement).focus();
  },
};
const ask = new Ask(page);
const play = new Play(page);
const showTab = setUpTabs((tab) => play.setShown(tab === "play"));
setUpAway(page);
setUpDrafts(desk);

writing.onPreview = (outline, board): void => ask.preview(outline, board);
desk.on(["opened"], () => showTab("ask"));
part("show-gallery", HTMLElement).onclick = showGallery;
addEventListener("keydown", ({ key, ctrlKey, metaKey }) => {
  if (key !== "Enter" || !(ctrlKey || metaKey)) return;
  showTab("ask");
  ask.submit();
});
addEventListener("hashchange", followLink);

/** Says whether a link was opened. */
async function followLink(): Promise<boolean> {
  const { hash } = location;
  if (hash === "") return false;
  // The draft is kept from here on. With the link still there, a reload would seem to undo its changes.
  history.replaceState(history.state, "", location.pathname + location.search);
  const notice = part("bad-link", HTMLElement);
  try {
    const linked = await readLink(hash);
    if ("draft" in linked) desk.open(linked.draft, false);
    else await openBuiltIn(desk, linked.builtIn);
    notice.hidden = true;
  } catch (error) {
    fill(notice, `The link could not be opened: ${error instanceof Error ? error.message : error}.`);
    notice.hidden = false;
  }
  return notice.hidden === true;
}

if (!(await followLink())) {
  const kept = shelf.find(String(history.state)) ?? shelf.all()[0];
  if (kept) desk.resume(kept);
  else await openBuiltIn(desk, FIRST_MODEL);
}
