// Which maps an analysis depends on has to be known before the input is read. So the names of its scripts are
// picked out of the raw JSON, along with any other string that looks like one.
import { locationIn } from '../../../formats/common/profile/script-locations.ts';
import { unescaped } from '../../../formats/v8-heap/strings.ts';
import { isHeapSnapshot } from '../../../formats/v8-heap/header.ts';
import { type ByteSource, readHead } from '../../../io/input-file.ts';

const PIECE_BYTES = 2 ** 20;
const MAX_NAME_BYTES = 4096;
/** The strings of a crawler's heap can all look like scripts. */
const MAX_NAMES = 100_000;
const NAME = new RegExp(String.raw`"[^"]{0,${MAX_NAME_BYTES}}?\.[cm]?js(?=["?#%])`, 'g');
const STRINGS_START = /,\s*"strings"\s*:\s*\[/;

export function scriptNames(file: ByteSource): string[] {
  const names = new Set<string>();
  const buffer = Buffer.alloc(MAX_NAME_BYTES + PIECE_BYTES);
  // Most of a heap snapshot is numbers, and its strings follow them. So this starts at the end.
  const isSnapshot = isHeapSnapshot(readHead(file, MAX_NAME_BYTES));
  for (let number = Math.ceil(file.size / PIECE_BYTES) - 1; number >= 0 && names.size < MAX_NAMES; number--) {
    const piece = buffer.subarray(0, file.size - number * PIECE_BYTES);
    file.readInto(piece, number * PIECE_BYTES);
    if (!piece.includes('js') && !piece.includes('strings"')) continue;
    const text = piece.toString('latin1');
    // A profile repeats a name for each of its nodes.
    const met = new Set<string>();
    for (const { 0: name, index } of text.matchAll(NAME)) {
      if (met.has(name)) continue;
      met.add(name);
      names.add(piece.toString('utf8', index + 1, index + name.length));
    }
    if (isSnapshot && STRINGS_START.test(text)) break;
  }
  return [...names].flatMap(
    (name) => locationIn(unescaped(name).replace(/^system \/ Script \/ /, ''), 1, 1).location?.file ?? [],
  );
}
