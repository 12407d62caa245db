import { quoted } from '../../../../shared/text/quoting.ts';
import { formatCount } from '../../../../shared/text/format.ts';
import type { ValueReader } from './reader.ts';
import { cycleTest } from '../../cycle-test.ts';
import { MAX_CHARACTERS } from '../../previews.ts';

const LAST_CODE_POINT = 0x10ffff;
/** In a string, for a character that is not evaluated. */
const UNKNOWN_CHARACTER = '�';

export interface ListWalk {
  length: number;
  end: 'nil' | 'unevaluated' | 'cycle' | 'limit';
}

const isCell = (reader: ValueReader, closure: number): boolean =>
  reader.constructorAt(closure)?.known === 'list';

export function characterAt(reader: ValueReader, closure: number): string | null {
  if (reader.constructorAt(closure)?.known !== 'Char') return null;
  const code = reader.memory.u32(reader.wordAddress(closure, 0));
  return code <= LAST_CODE_POINT ? String.fromCodePoint(code) : null;
}

/** The head of a list's cell, if that is an evaluated Char. */
export function characterIn(reader: ValueReader, cell: number): string | null {
  return isCell(reader, cell) ? characterAt(reader, reader.child(cell, 0)) : null;
}

/** Visits up to `limit` cells. Those of a cycle may be visited more than once. */
export function walkList(
  reader: ValueReader,
  first: number,
  limit: number,
  visit: (cell: number, index: number) => void,
): ListWalk {
  const isCycle = cycleTest();
  let [cell, length] = [first, 0];
  for (; isCell(reader, cell); cell = reader.child(cell, 1)) {
    if (isCycle(cell)) return { length, end: 'cycle' };
    if (length >= limit) return { length, end: 'limit' };
    visit(cell, length++);
  }
  return { length, end: reader.constructorAt(cell) ? 'nil' : 'unevaluated' };
}

function showString(characters: (string | null)[], { length, end }: ListWalk): string {
  const shown = quoted(characters.map((character) => character ?? UNKNOWN_CHARACTER).join(''));
  if (end === 'cycle') return `${shown}… (cyclic)`;
  if (length > characters.length)
    return `${shown}… (${end === 'nil' ? '' : 'at least '}${formatCount(length)} characters)`;
  return end === 'nil' ? shown : `${shown}… (the rest is unevaluated)`;
}

/** A String's text or another list's length, and how many cells it took to tell. */
export function showList(reader: ValueReader, first: number, limit: number): { text: string; steps: number } {
  const characters: (string | null)[] = [];
  const walk = walkList(reader, first, Math.max(limit, MAX_CHARACTERS + 1), (cell, index) => {
    if (index < MAX_CHARACTERS) characters.push(characterIn(reader, cell));
  });
  const count = formatCount(walk.length);
  const lengths = {
    nil: `list of ${count}`,
    unevaluated: `list of at least ${count} (the rest is unevaluated)`,
    cycle: 'cyclic list',
    limit: `list of at least ${count}`,
  };
  const isString = characters.some((character) => character !== null);
  return { text: isString ? showString(characters, walk) : lengths[walk.end], steps: walk.length };
}
