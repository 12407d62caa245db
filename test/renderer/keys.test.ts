import { expect, test } from 'vitest';
import { ACTIONS } from '../../shared/desktop/actions.ts';
import { isPressOf, type Press, spelled } from '../../renderer/ui/keys.ts';

const press = (key: string, code: string, held: Partial<Press> = {}): Press => ({
  key,
  code,
  ctrlKey: false,
  metaKey: false,
  altKey: false,
  shiftKey: false,
  ...held,
});

test('no two actions have the same keys', () => {
  const keys = Object.values(ACTIONS).flatMap((action) => action.keys ?? []);
  expect([...new Set(keys)]).toEqual(keys);
});

test.each([
  ['CmdOrCtrl+K', press('k', 'KeyK', { ctrlKey: true }), false, true],
  ['CmdOrCtrl+K', press('k', 'KeyK', { ctrlKey: true }), true, false],
  ['CmdOrCtrl+K', press('k', 'KeyK', { metaKey: true }), true, true],
  ['N', press('N', 'KeyN', { shiftKey: true }), false, false],
  ['Alt+Left', press('ArrowLeft', 'ArrowLeft', { altKey: true }), false, true],
  // Russian, Dvorak and French layouts.
  ['CmdOrCtrl+K', press('л', 'KeyK', { ctrlKey: true }), false, true],
  ['CmdOrCtrl+K', press('t', 'KeyK', { ctrlKey: true }), false, false],
  ['CmdOrCtrl+1', press('&', 'Digit1', { ctrlKey: true }), false, true],
  ['CmdOrCtrl+,', press(',', 'KeyM', { ctrlKey: true }), false, true],
])('%s for %o, on a Mac: %s', (keys, pressed, isMac, matches) => {
  expect(isPressOf(keys, pressed, isMac)).toBe(matches);
});

test('spells keys as each system does', () => {
  expect([true, false].map((isMac) => spelled('CmdOrCtrl+Shift+P', isMac))).toEqual(['⌘⇧P', 'Ctrl+Shift+P']);
});
