import { part } from "./dom.ts";

const TABS = ["ask", "play", "away"] as const;
const STEPS: Record<string, number> = { ArrowRight: 1, ArrowLeft: TABS.length - 1 };

export type Tab = (typeof TABS)[number];

/** Gives the function that shows a tab. */
export function setUpTabs(onShow: (tab: Tab) => void): (tab: Tab) => void {
  const handle = (tab: Tab): HTMLElement => part(`${tab}-tab`, HTMLElement);
  const show = (shown: Tab): void => {
    for (const tab of TABS) {
      Object.assign(handle(tab), { ariaSelected: `${tab === shown}`, tabIndex: tab === shown ? 0 : -1 });
      part(tab, HTMLElement).hidden = tab !== shown;
    }
    onShow(shown);
  };
  for (const [index, tab] of TABS.entries()) {
    handle(tab).onclick = (): void => show(tab);
    // An arrow only moves the focus, since to show the Play tab is to run the model.
    handle(tab).onkeydown = ({ key }): void => handle(TABS[(index + (STEPS[key] ?? 0)) % TABS.length] ?? tab).focus();
  }
  return show;
}
