// Moves the focus between the large parts of the window, which Tab would take many presses to cross.
import { tick } from 'svelte';

const PANES = 'header.toolbar, nav[aria-label=Views], main, aside';
/** Where the focus lands in a pane, in order of preference. */
const LANDINGS = [
  'textarea, [aria-current=page], [role=tab][aria-selected=true]',
  '[role=grid], [role=treegrid]',
  'button:enabled, input, [tabindex="0"]',
];

export function visible(selector: string, within: ParentNode = document): HTMLElement[] {
  return [...within.querySelectorAll<HTMLElement>(selector)].filter((element) => element.checkVisibility());
}

function enter(pane: HTMLElement): void {
  (LANDINGS.flatMap((selector) => visible(selector, pane)).at(0) ?? pane).focus();
}

export function focusNextPane(step: 1 | -1): void {
  const panes = visible(PANES);
  const at = panes.findLastIndex((pane) => pane.contains(document.activeElement));
  const next = panes.at(at < 0 ? Math.min(step, 0) : (at + step) % panes.length);
  if (next) enter(next);
}

/** Goes to the view's table as soon as it is there, unless the focus has moved on by then. */
export async function focusView(): Promise<void> {
  await tick();
  const view = visible('main').at(0);
  if (!view) return;
  view.focus();
  const arrivals = new MutationObserver(land);
  function land(): void {
    if (document.activeElement === view)
      visible(LANDINGS.slice(0, 2).join(), view ?? document)
        .at(0)
        ?.focus();
  }
  arrivals.observe(view, { childList: true, subtree: true });
  view.addEventListener('blur', () => arrivals.disconnect(), { once: true });
  land();
}
