// Lines of `outer;inner weight`. Most of a line is usually that of the one before, and that part is not parsed again.
import { formatCount, plural } from '../../../shared/text/format.ts';
import { type ByteSource, viewOf } from '../../io/input-file.ts';
import { lineBlocks, NEWLINE } from '../../io/lines.ts';
import { IntList } from '../../models/columns.ts';
import { WHOLE } from '../../models/samples.ts';
import { NO_STACK } from '../../models/stacks.ts';
import type { ProfileBuilder } from '../common/profile/builder.ts';
import { FrameNames, SEMICOLON } from './names.ts';
import { sharedLength } from './shared-length.ts';
import { COMMENT, splitLine, weightOf } from './syntax.ts';

const [SPACE, HASH, SLASH, ZERO] = Buffer.from(' #/0');

const isDigit = (byte: number): boolean => (byte - ZERO) >>> 0 <= 9;

function weightAt(bytes: Buffer, start: number, end: number): number {
  let weight = 0;
  for (let at = start; at < end; at++) {
    if (!isDigit(bytes[at]) || at - start > 15) return weightOf(bytes.toString('latin1', start, end));
    weight = weight * 10 + (bytes[at] - ZERO);
  }
  return weight;
}

class Reader {
  lines = 0;
  strays = 0;
  firstStray = 0;
  negatives = 0;
  /** Whether some stack does not end in a number, as all do in the output of difffolded.pl. */
  hasOneWeight = false;
  private readonly builder: ProfileBuilder;
  private readonly names: FrameNames;
  private readonly profile: number;
  private readonly thread: number;
  /** Of the stack before: where it starts, how far from there each frame ends, and the stack up to each. */
  private previous = 0;
  private readonly ends = new IntList();
  private readonly stacks = new IntList();

  constructor(builder: ProfileBuilder) {
    this.builder = builder;
    this.names = new FrameNames(builder);
    this.profile = builder.profile('Samples', 'count', false);
    this.thread = builder.thread();
  }

  addBlock(bytes: Buffer): void {
    const words = viewOf(bytes);
    this.ends.length = 0;
    for (let start = 0, end; start < bytes.length; start = end + 1) {
      end = bytes.indexOf(NEWLINE, start);
      if (end < 0) end = bytes.length;
      this.lines++;
      this.addLine(bytes, words, start, end);
    }
  }

  private addLine(bytes: Buffer, words: DataView, lineStart: number, lineEnd: number): void {
    let start = lineStart;
    let end = lineEnd;
    while (end > start && bytes[end - 1] <= SPACE) end--;
    while (start < end && bytes[start] <= SPACE) start++;
    if (start === end) return;
    if (
      (bytes[start] === HASH || bytes[start] === SLASH) &&
      COMMENT.test(bytes.toString('latin1', start, end))
    )
      return;
    let stackEnd = end;
    while (stackEnd > start && bytes[stackEnd - 1] > SPACE) stackEnd--;
    const weight = stackEnd > lineStart ? weightAt(bytes, stackEnd, end) : NaN;
    if (Number.isNaN(weight)) {
      if (this.strays++ === 0) this.firstStray = this.lines;
      return;
    }
    while (stackEnd > start && (bytes[stackEnd - 1] <= SPACE || bytes[stackEnd - 1] === SEMICOLON))
      stackEnd--;
    this.hasOneWeight ||= splitLine(bytes.toString('latin1', start, stackEnd)) === null;
    if (weight < 0) this.negatives++;
    else if (weight > 0)
      this.builder.samples.add(
        this.profile,
        this.thread,
        0,
        weight,
        this.stackOf(bytes, words, start, stackEnd),
        WHOLE,
      );
  }

  private stackOf(bytes: Buffer, words: DataView, start: number, end: number): number {
    const { ends, stacks, names, previous } = this;
    const length = end - start;
    let depth = ends.length;
    const most = depth === 0 ? 0 : Math.min(length, ends.values[depth - 1]);
    let same = sharedLength(words, start, words, previous, most);
    // A name that is the same to its end may still go on.
    if (same < length && bytes[start + same] !== SEMICOLON) same--;
    while (depth > 0 && ends.values[depth - 1] > same) depth--;
    ends.length = stacks.length = depth;
    this.previous = start;

    let stack = depth === 0 ? NO_STACK : stacks.values[depth - 1];
    for (let at = depth === 0 ? start : start + ends.values[depth - 1] + 1; at < end; at = names.end + 1) {
      stack = this.builder.call(stack, names.read(words, at, end));
      ends.push(names.end - start);
      stacks.push(stack);
    }
    return stack;
  }
}

export function readCollapsed(file: ByteSource, builder: ProfileBuilder): void {
  const reader = new Reader(builder);
  for (const { bytes } of lineBlocks(file)) reader.addBlock(bytes);
  const { strays, firstStray, hasOneWeight } = reader;
  builder.warnOfNegatives(reader.negatives);
  if (strays > 0)
    builder.warn(
      `${plural(strays, 'line')} did not end in a weight and had to be left out. The first is line ${formatCount(firstStray)}.`,
    );
  if (!hasOneWeight && builder.samples.length > 1)
    builder.warn(
      'Every line ends in two numbers, and only the second is taken as its weight. If this is a difference of two profiles, compare those two.',
    );
}
