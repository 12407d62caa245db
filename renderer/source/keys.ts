import type { KeyUse } from '../ui/keys.ts';

export const SOURCE_KEYS: KeyUse[] = [
  ['↑ ↓', 'Choose a line'],
  ['Enter, N', 'Add a note on it'],
];
