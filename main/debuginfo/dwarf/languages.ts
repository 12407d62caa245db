import type { Unit } from './unit.ts';

export type Language = 'c' | 'c++' | 'rust' | 'haskell' | 'other';

/** Most have a number for each edition. Assembly counts as C, since it has no scopes either. */
const NUMBERS: [Language, number[]][] = [
  ['c', [0x01, 0x02, 0x0c, 0x1d, 0x2c, 0x3e, 0x8001]],
  ['c++', [0x04, 0x19, 0x1a, 0x21, 0x2a, 0x2b, 0x3a]],
  ['rust', [0x1c]],
  ['haskell', [0x18]],
];

/** The units that dwz makes state none. */
export const languageOf = ({ root }: Unit): Language =>
  NUMBERS.find(([, numbers]) => numbers.includes(root.language?.raw ?? 0))?.[0] ?? 'other';
