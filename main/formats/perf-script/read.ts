import { baseName, formatCount, plural } from '../../../shared/text/format.ts';
import { type ByteSource, readRange } from '../../io/input-file.ts';
import { linesOf } from '../../io/lines.ts';
import { WHOLE } from '../../models/samples.ts';
import { NO_STACK } from '../../models/stacks.ts';
import { SAMPLE_ENDINGS } from '../perf/endings.ts';
import { inlinedChain } from '../perf/generated-names.ts';
import { type ProfileBuilder, profileFrame } from '../common/profile/builder.ts';
import { symbolFrame } from '../common/profile/symbols.ts';
import { addressColumn, isLaterFields } from './columns.ts';
import {
  type FrameLine,
  type Heading,
  ownFrame,
  parseBareHeading,
  parseBareSample,
  parseFrame,
  parseHeading,
  parseSourceLine,
  SOURCE_CODE,
} from './syntax.ts';

/** Lines that differ only in their address are one frame, so there can be far more of them than of frames. */
const MAX_REMEMBERED_LINES = 2 ** 18;
const LINES_TO_LEARN_FROM = 1000;
const MIN_LINES_TO_JUDGE = 8;
const SPACE = 0x20;
const CLOCK = /^(cpu|task)-clock\b/;
/** A line of `-F +brstackinsn`. */
const INSTRUCTION = /^\t[\da-f]{16}\t/;
const KERNEL = /^\[(guest\.)?kernel\.|^vmlinu[xz]|\.ko(\.\w+)?$/;

function frameOf(builder: ProfileBuilder, { symbol, module: path, inlined }: FrameLine): number {
  const module = path && baseName(path);
  const frame = builder.frame(`${module}\0${symbol}`, () => {
    const fields = { module, category: KERNEL.test(module ?? '') ? 'runtime' : 'frame' } as const;
    if (symbol !== null) return symbolFrame(symbol, fields);
    return profileFrame(`[${(module ?? 'unknown').replace(/^\[|\]$/g, '')}]`, { ...fields, function: null });
  });
  return builder.frameAt(frame, '', 0, inlined);
}

/** Innermost first. */
function framesOf(builder: ProfileBuilder, line: FrameLine): number[] {
  if (line.symbol === null) return [frameOf(builder, line)];
  return inlinedChain(line.symbol).map((symbol, at, chain) =>
    frameOf(builder, { ...line, symbol, inlined: line.inlined || at < chain.length - 1 }),
  );
}

interface Series {
  heading: Heading;
  profile: number;
  thread: number;
}

const isAlike = (one: Heading, other: Heading): boolean =>
  one.thread === other.thread &&
  one.event === other.event &&
  one.command === other.command &&
  one.process === other.process &&
  (one.period === null) === (other.period === null);

class Reader {
  strays = 0;
  mayHavePeriods = false;
  private readonly builder: ProfileBuilder;
  /** The frames of a call graph's lines, and of the ends of headings. */
  private readonly known = new Map<string, number[]>();
  private readonly knownOwn = new Map<string, number[]>();
  private heading: Heading | null = null;
  private series: Series | null = null;
  /** A line that is a heading only if frames follow. */
  private bare: string | null = null;
  /** Innermost first. */
  private readonly frames: number[] = [];
  private hasCallGraph = false;
  /** The call graph's lines start with a tab, as perf writes them, so no other line is one of them. */
  private hasTabs = false;
  /** Some sample has had a heading. `-F ip,sym` gives none. */
  private hasHeadings = false;

  constructor(builder: ProfileBuilder) {
    this.builder = builder;
  }

  addLine(line: string): void {
    const known = this.known.get(line);
    if (known !== undefined) return this.addFrames(line, known);
    if (line.trim() === '' || line.startsWith('#')) return this.endSample();
    if (line.startsWith('\t')) return INSTRUCTION.test(line) ? undefined : this.addFrameLine(line);
    if (SOURCE_CODE.test(line)) return;
    // Without call graphs, headings are indented too, and a command such as `dd` passes for an address.
    const heading = parseHeading(line);
    if (heading && (heading.time !== null || !this.continuesGraph(line) || !parseFrame(line)?.module))
      return this.beginSample(heading);
    this.addOtherLine(line);
  }

  /** A line with no tab, time or event to say what it is. */
  private addOtherLine(line: string): void {
    const isIndented = /^\s/.test(line);
    if (this.hasCallGraph && isLaterFields(line, this.hasTabs)) return this.endSample();
    if (this.hasTabs && isIndented) return this.addSourceLine(line);
    const whole = parseBareSample(line);
    if (whole && (addressColumn(line) !== 0 || !this.continuesGraph(line))) return this.beginSample(whole);
    if (this.continuesGraph(line)) return this.addFrameLine(line);
    if (this.frames.length > 0 && (isIndented || parseSourceLine(line))) return this.addSourceLine(line);
    if (isIndented && parseFrame(line)?.symbol && !parseBareHeading(line)?.thread)
      return this.addFrameLine(line);
    this.endSample();
    this.bare = line;
  }

  endSample(): void {
    const { builder, heading, frames } = this;
    if (this.bare !== null) this.strays++;
    if (heading) {
      const { time, period } = heading;
      const { profile, thread } = this.seriesOf(heading);
      const flat = SAMPLE_ENDINGS['not-recorded'];
      builder.samples.add(
        profile,
        thread,
        time ?? 0,
        period ?? 1,
        frames.reduceRight((stack, frame) => builder.call(stack, frame), NO_STACK),
        this.hasCallGraph ? WHOLE : builder.endings.intern(flat.cutReason, () => flat),
      );
    }
    this.heading = this.bare = null;
    this.hasCallGraph = this.hasTabs = false;
    frames.length = 0;
  }

  /** Most samples are of the same event and thread as the one before. */
  private seriesOf(heading: Heading): Series {
    const { builder, series } = this;
    if (series && isAlike(series.heading, heading)) return series;
    const { command, process, thread, time, period, event } = heading;
    this.mayHavePeriods ||= heading.mayBePeriod;
    const unit = period !== null && CLOCK.test(event ?? '') ? 'nanoseconds' : 'count';
    return (this.series = {
      heading,
      profile: builder.profile(event ?? 'samples', unit, time !== null),
      thread: builder.thread(thread ?? '0', command || null, process),
    });
  }

  /** For a line without a tab: copying text often turns tabs into spaces, or drops them. */
  private continuesGraph(line: string): boolean {
    const isAwaited = this.bare !== null || (this.heading?.time ?? this.heading?.event ?? null) !== null;
    return (isAwaited || this.hasCallGraph) && !this.hasTabs && parseFrame(line) !== null;
  }

  private beginSample(heading: Heading): void {
    this.endSample();
    this.hasHeadings = true;
    if (heading.rest.startsWith(' PERF_RECORD_') || heading.event?.startsWith('PERF_RECORD_')) {
      if (heading.rest.includes('PERF_RECORD_LOST'))
        this.builder.warn(
          'perf lost samples while recording. Give it a larger buffer (-m) or a lower rate (-F).',
        );
      return;
    }
    // `-F +metric` repeats a sample's heading.
    if (heading.event === 'metric') return;
    this.heading = heading;
    if (heading.rest === '') return;
    const frames =
      this.knownOwn.get(heading.rest) ?? this.learn(this.knownOwn, heading.rest, ownFrame(heading));
    for (const frame of frames) this.frames.push(frame);
  }

  private addFrameLine(line: string): void {
    const frame = parseFrame(line);
    if (!frame) return this.addSourceLine(line);
    this.addFrames(line, this.learn(this.known, line, frame));
  }

  private learn(known: Map<string, number[]>, text: string, frame: FrameLine | null): number[] {
    if (!frame) return [];
    if (known.size === MAX_REMEMBERED_LINES) known.clear();
    const frames = framesOf(this.builder, frame);
    known.set(text, frames);
    return frames;
  }

  private addFrames(line: string, frames: number[]): void {
    if (!this.hasCallGraph) {
      this.hasHeadings ||= this.bare !== null;
      if (this.bare !== null || !this.hasHeadings) this.heading = parseBareHeading(this.bare ?? '');
      this.bare = null;
      if (!this.heading) return void this.strays++;
      this.frames.length = 0;
      this.hasCallGraph = true;
      this.hasTabs = line.startsWith('\t');
    }
    for (let at = 0; at < frames.length; at++) this.frames.push(frames[at]);
  }

  /** Where perf knows no line, it prints the module and an address instead. */
  private addSourceLine(text: string): void {
    const { frames } = this;
    if (frames.length === 0) return void this.strays++;
    const source = parseSourceLine(text);
    const last = frames.length - 1;
    if (source) frames[last] = this.builder.frameAt(frames[last], source.file, source.line, source.inlined);
  }
}

/** How a line starts and ends. perf's are of two or three kinds, and one that was cut is seldom among them. */
function shapeOf(line: string): string {
  const last = line.trimEnd().slice(-1);
  return `${line.startsWith('\t')} ${/\d/.test(last) ? 0 : /[):]/.test(last) && last}`;
}

export function readPerfScript(file: ByteSource, builder: ProfileBuilder): void {
  const reader = new Reader(builder);
  let [lines, firstStray] = [0, 0];
  let hasPadding = false;
  const shapes = new Set<string>();
  const lacksLastNewline = readRange(file, file.size - 1, 1)[0] > SPACE;
  for (const { text, end } of linesOf(file)) {
    // Editors drop the last newline too, so that alone says nothing.
    if (end === file.size && lacksLastNewline && lines > MIN_LINES_TO_JUDGE && !shapes.has(shapeOf(text)))
      builder.warn('The file ends in the middle of a line, so it seems to be cut short.');
    if (lines < LINES_TO_LEARN_FROM && text.trim()) {
      shapes.add(shapeOf(text));
      hasPadding ||= /[\t ] /.test(text);
    }
    reader.addLine(text);
    lines++;
    if (reader.strays === 0) firstStray = lines;
  }
  reader.endSample();
  if (reader.strays > 0)
    builder.warn(
      `${plural(reader.strays, 'line')} belonged to no sample and had to be left out. The first is near line ${formatCount(firstStray)}.`,
    );
  if (reader.mayHavePeriods && !hasPadding)
    builder.warn(
      'The one number in each heading was read as a thread’s id, so every sample counts as 1. It could be a period: if so, run perf script again with both tid and period among its fields.',
    );
  if (builder.frames.length === 0 && builder.samples.length > 0)
    builder.warn(
      'The samples have no stacks. Record with perf record -g, and keep ip and sym among the fields of perf script.',
    );
}
