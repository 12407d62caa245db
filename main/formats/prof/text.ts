// GHC's text profiles, from `+RTS -p` and `-P`, and the retainer sets of `-hr`. One file can have both.
import { stripVTControlCharacters } from 'node:util';
import { formatCount, plural } from '../../../shared/text/format.ts';
import { InputError, type Problem } from '../../../shared/input/problems.ts';
import type { ByteSource } from '../../io/input-file.ts';
import { linesOf } from '../../io/lines.ts';
import { NO_STACK, type ThreadDump } from '../../models/stacks.ts';
import { MAIN } from '../common/ghc-profile/code.ts';
import { parseRetainerSet, type RetainerSet } from '../common/ghc-profile/retainer-sets.ts';
import { TITLE } from './recognise.ts';
import { type Clock, CostTree, CUT } from './tree.ts';

const TOTAL_TIME = /^\s*total time\s*=.*\((\d+) ticks @ (\d+) (us|ms)/;
const TOTAL_BYTES = /^\s*total alloc\s*=\s*([\d,]+) bytes/;
const TREE_TITLES = /^COST CENTRE\s.*\sno\.\s+entries/;
const RETAINER_NOTE = /^\s*(?:Retainer |Max auxiliary|Average number|Current total|-{3})/;
/** These two start at a row's number, and end at its first percentage. */
const ID_AND_ENTRIES = /(?<= )\d+ +\d+ +\d+[.,]\d /;
const TOUCHING = /(?<= )\d{12,} +\d+[.,]\d /;
const ENTRIES_WIDTH = 11;
/** In percent. */
const MAX_SHARE_ERROR = 1;
/** Percentages have one decimal. */
const ROUNDING = 0.05;
/** Up to here, a percentage stands for only one whole number of ticks. */
const MAX_EXACT_TICKS = 1000;

const ROUNDED: Problem = {
  message:
    'This report rounds its figures to 0.1%, so smaller costs show as nothing. Run with +RTS -P or -pj for exact ones.',
};
const NO_SIZES: Problem = {
  message:
    'Retainer sets are listed without sizes, each retainer counting 1. Open the .hp or .eventlog beside this file for their bytes.',
};

/** A node on the path to the last row read. */
interface Open {
  indent: number;
  stack: number;
  /** Of its inherited time and allocation, the percentages that neither it nor a child so far accounts for. */
  left: [time: number, allocation: number];
  children: number;
}

class Report {
  readonly tree = new CostTree();
  private clock: Clock | null = null;
  private totalBytes: number | null = null;
  /** How many figures end a row: 6, or 8 with ticks and bytes. 0 before the tree. */
  private figures = 0;
  private readonly path: Open[] = [];
  private sets: number | null = null;
  /** The last row's bytes fall short of its percentage, as when a cut took the end of that number. */
  private lacksDigits = false;
  /** Of the last row whose number stood apart: the column where that ended, and its digits. */
  private lastId = { end: 0, digits: 0 };
  private rows = 0;
  /** The first line whose exact figures are not its percentages. */
  private firstOddLine = 0;
  /** The line where a second report starts. */
  private secondReport = 0;
  private lastRowLine = 0;
  private badLines = 0;
  private firstBadLine = 0;

  read(line: string, number: number): void {
    const set = parseRetainerSet(line);
    if (set) this.addSet(...set);
    else if (this.figures === 0) this.readHeading(line);
    else if (this.secondReport > 0 || TITLE.test(line)) this.secondReport ||= number;
    else if (!RETAINER_NOTE.test(line) && !this.readRow(line, number) && this.badLines++ === 0)
      this.firstBadLine = number;
  }

  finish(): ThreadDump {
    const { figures, badLines, path } = this;
    if (path.length === 0 && this.sets === null)
      throw new InputError(
        'the report has no cost centres or retainer sets. GHC writes them when the program exits: let it end by itself.',
      );
    const lacksRows = path.some(({ left, children }) => Math.max(...left) > ROUNDING * (children + 2));
    // A row that could not be read leaves the same gap as a cut.
    const isCut = this.lacksDigits || (lacksRows && (badLines === 0 || this.firstBadLine > this.lastRowLine));
    const message = `${plural(badLines, 'line')} could not be read, the first being line ${formatCount(this.firstBadLine)}, so some costs are missing or misplaced.`;
    const warnings = [
      isCut && CUT,
      badLines > 0 && { message },
      ...(isCut || figures === 0 ? [] : this.contradictions()),
      this.secondReport > 0 && {
        message: `Only the file’s first report was read. Another starts at line ${formatCount(this.secondReport)}: put each in a file of its own.`,
      },
      figures === 6 && ROUNDED,
      figures === 0 && NO_SIZES,
    ];
    return this.tree.toDump(warnings.filter((warning) => warning !== false));
  }

  private contradictions(): Problem[] {
    const rounding = this.figures === 6 ? (this.rows * ROUNDING) / 100 : 0;
    const ofTotals = this.tree.contradictions(this.totalBytes, rounding);
    if (ofTotals.length > 0 || this.firstOddLine === 0) return ofTotals;
    const message = `The report contradicts itself: at line ${formatCount(this.firstOddLine)}, ticks and bytes are not the shares that stand beside them. The figures shown are the ticks and bytes, so some may be wrong.`;
    return [{ message }];
  }

  private readHeading(line: string): void {
    const time = TOTAL_TIME.exec(line);
    if (time)
      this.clock = { ticks: Number(time[1]), nanoseconds: Number(time[2]) * (time[3] === 'ms' ? 1e6 : 1e3) };
    const bytes = TOTAL_BYTES.exec(line);
    if (bytes) this.totalBytes = Number(bytes[1].replaceAll(',', ''));
    if (!TREE_TITLES.test(line)) return;
    if (!this.clock)
      throw new InputError('the report is damaged: it has no line with the total time. Copy it again.');
    this.figures = /\sticks\s+bytes/.test(line) ? 8 : 6;
    this.tree.setClock(this.clock);
  }

  /** Entries have eleven columns and no space before them, so a large count runs into the row's number. */
  private wordsOf(line: string): string[] {
    const words = line.trim().split(/ +/);
    const at = words.length - this.figures + 1;
    const [before, entries] = [words.at(at - 1) ?? '', words.at(at) ?? ''];
    const start = /^\d+$/.test(before) ? ID_AND_ENTRIES.exec(line) : TOUCHING.exec(line);
    if (at < 2 || !start) return words;
    // GHC pads by characters.
    const column = Array.from(line.slice(0, start.index)).length;
    if (/^\d+$/.test(before)) {
      this.lastId = { end: column + before.length, digits: before.length };
      return words;
    }
    const byColumn = this.lastId.end - column;
    const isPadded = /\S {2}/.test(line);
    const fits = isPadded && byColumn > 0 && entries.length - byColumn >= ENTRIES_WIDTH;
    const digits = fits ? byColumn : this.lastId.digits;
    return words.toSpliced(at, 1, entries.slice(0, digits), entries.slice(digits));
  }

  /** A place can hold spaces, so the figures are taken from the right. */
  private readRow(line: string, number: number): boolean {
    const words = this.wordsOf(line);
    const texts = words.splice(-this.figures);
    if (words.length < 2 || !texts.every((text) => /^\d{1,20}(?:[.,]\d+)?$/.test(text))) return false;
    const [, entries, time, allocation, allTime, allAllocation, ...exact] = texts.map((text) =>
      Number(text.replace(',', '.')),
    );
    const [label, module, ...place] = words;
    const indent = line.search(/\S/);
    const { path } = this;
    while (path.length > 0 && path[path.length - 1].indent >= indent) path.pop();
    const parent = path.at(-1);
    if (parent) {
      parent.left = [parent.left[0] - allTime, parent.left[1] - allAllocation];
      parent.children++;
    }
    const stack = this.tree.child(parent?.stack ?? NO_STACK, { label, module, place: place.join(' ') });
    path.push({ indent, stack, left: [allTime - time, allAllocation - allocation], children: 0 });
    const totalBytes = this.totalBytes ?? 0;
    const [ticks = this.ticksIn(time), bytes = (allocation * totalBytes) / 100] = exact;
    this.lacksDigits = (100 * bytes) / totalBytes < allocation - 2 * ROUNDING;
    const isOff = (part: number, whole: number, percent: number): boolean =>
      whole > 0 && Math.abs((100 * part) / whole - percent) > MAX_SHARE_ERROR;
    if (isOff(ticks, (this.clock as Clock).ticks, time) || isOff(bytes, totalBytes, allocation))
      this.firstOddLine ||= exact.length > 0 ? number : 0;
    this.rows++;
    this.lastRowLine = number;
    this.tree.addCosts(stack, { ticks, bytes, entries });
    return true;
  }

  private ticksIn(percent: number): number {
    const { ticks } = this.clock as Clock;
    return ticks <= MAX_EXACT_TICKS ? Math.round((percent * ticks) / 100) : (percent * ticks) / 100;
  }

  private addSet(number: number, retainers: RetainerSet): void {
    const { tree } = this;
    this.sets ??= tree.addMetric('retainer sets', 'count');
    const root = tree.child(NO_STACK, { label: `set ${number}`, module: '', place: '' });
    for (const stack of retainers) {
      const centres = stack.length > 0 ? stack : [MAIN];
      tree.add(
        this.sets,
        centres.reduceRight((outer, centre) => tree.child(outer, centre), root),
        1,
      );
    }
  }
}

export function readTextReport(file: ByteSource): ThreadDump {
  const report = new Report();
  let number = 0;
  for (const { text } of linesOf(file)) {
    number++;
    // A report that was copied from a web page has no-break spaces, and one from a terminal may have colours.
    if (text.trim()) report.read(stripVTControlCharacters(text).replace(/\s/g, ' '), number);
  }
  return report.finish();
}
