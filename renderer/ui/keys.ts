// Accelerators, as the page hears them and as people read them.
import { type ActionId, ACTIONS } from '../../shared/desktop/actions.ts';

export type Press = Pick<KeyboardEvent, 'key' | 'code' | 'ctrlKey' | 'metaKey' | 'altKey' | 'shiftKey'>;

/** A line of the sheet of shortcuts. */
export type KeyUse = [keys: string, does: string];

const IS_MAC = navigator.userAgent.includes('Mac');
const ARROWS: Record<string, string> = { Left: '←', Right: '→' };
const MAC_SIGNS: Record<string, string> = { CmdOrCtrl: '⌘', Ctrl: '⌃', Alt: '⌥', Shift: '⇧' };

/** Where a layout has no Latin letters, or puts its digits under Shift, the key's place decides. */
function nameOf({ key, code }: Press): string {
  if (/^[a-z]$/i.test(key)) return key.toUpperCase();
  const isLetter = /^\p{L}$/u.test(key);
  return (isLetter ? /^(?:Key|Digit)(.)$/ : /^Digit(.)$/).exec(code)?.[1] ?? key.replace('Arrow', '');
}

export function isPressOf(keys: string, press: Press, isMac = IS_MAC): boolean {
  const parts = keys.replace('CmdOrCtrl', isMac ? 'Cmd' : 'Ctrl').split('+');
  const held = { Cmd: press.metaKey, Ctrl: press.ctrlKey, Alt: press.altKey, Shift: press.shiftKey };
  return (
    parts.at(-1) === nameOf(press) && Object.entries(held).every(([name, is]) => parts.includes(name) === is)
  );
}

export function spelled(keys: string, isMac = IS_MAC): string {
  const parts = keys.split('+').map((part) => ARROWS[part] ?? part);
  if (isMac) return parts.map((part) => MAC_SIGNS[part] ?? part).join('');
  return parts.join('+').replace('CmdOrCtrl', 'Ctrl');
}

/** Empty if it has none. */
export function keysOf(id: ActionId): string {
  return spelled(ACTIONS[id].keys ?? '');
}
