// Finds the headings of thread dumps, which can be anywhere in a log.
import { type ByteSource, readHead } from '../../io/input-file.ts';
import { lineBlocks, NEWLINE } from '../../io/lines.ts';
import { unlessDamaged } from '../../../shared/input/problems.ts';
import { isPlainlyAndroid } from './java/android-syntax.ts';
import { MAX_LINE_LENGTH, unwrapped } from './log-lines.ts';

export type DialectName = 'hotspot' | 'go' | 'python';

/** A quick search, for lines that are then looked at. `Thread.dump_to_file`'s headings need a frame after them. */
const CLUE =
  /goroutine(?: \d+ [[g]|(?:leak)? profile: )|Full thread dump | nid=\w|#\d+ ".{0,500}\s{1,40}(?:at )?[^\s(]{1,500}\((?:\w+\.\w+:\d+|Native Method)\)|\(most recent call first\)| \((?:idle|active)(?:\+gil)?\)/g;

const HEADINGS: [DialectName, RegExp][] = [
  ['go', /goroutine \d+ (?:gp=\S+ m=\S+ (?:mp=\S+ )?)?\[[A-Za-z].*[\]}]:$/],
  ['go', /goroutine(?:leak)? profile: total \d+$/],
  ['hotspot', /Full thread dump \w|"(?<=^[^"]*").*" [^"]*\btid=0x[\da-f]+ nid=/],
  ['hotspot', /^\s*#\d+ ".*"(?: virtual)?(?: [A-Z_]+ \S+)?$/],
  ['python', /(?:(?:Current t|T)hread 0x[\da-fA-F]+(?: \[.*\])?|Stack) \(most recent call first\):$/],
  ['python', /Thread (?:\d+|0x[\dA-F]+) \((?:idle|active)(?:\+gil)?\)(?:: ".*")?$/],
];

const JSON_HEAD_BYTES = 512;

/** Each with what precedes it on its line. */
export function* headingsOf(
  file: ByteSource,
): Generator<{ dialect: DialectName; prefix: string }, undefined> {
  const clue = new RegExp(CLUE);
  for (const { bytes } of lineBlocks(file)) {
    const block = bytes.toString('latin1');
    for (let found; (found = clue.exec(block));) {
      const start = bytes.lastIndexOf(NEWLINE, found.index) + 1;
      const end = (clue.lastIndex = bytes.indexOf(NEWLINE, found.index) + 1 || bytes.length);
      if (end - start > MAX_LINE_LENGTH) continue;
      const line = unwrapped(bytes.toString('utf8', start, end));
      const [dialect, heading] = HEADINGS.find(([, pattern]) => pattern.test(line)) ?? [];
      if (dialect && heading) yield { dialect, prefix: line.slice(0, line.search(heading)) };
    }
  }
}

export function jsonDialectOf(file: ByteSource): 'hotspot' | 'python' | null {
  const head = readHead(file, JSON_HEAD_BYTES).toString('latin1');
  if (/^\s*\{\s*"threadDump"\s*:/.test(head)) return 'hotspot';
  return /^\s*\[\s*\{[^]*"thread_id"[^]*"owns_gil"/.test(head) ? 'python' : null;
}

export function isThreadDump(head: Buffer, file: ByteSource): boolean {
  if (jsonDialectOf(file)) return true;
  // A log that was truncated in place starts with zeros.
  const isBinary = head.includes(0) && head.some((byte) => byte > 0 && byte < 7);
  return !isBinary && !isPlainlyAndroid(head) && Boolean(unlessDamaged(() => headingsOf(file).next().value));
}
