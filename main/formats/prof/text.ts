// The reports of -p and -P, and the retainer sets of -hr. One file can have both.
import { formatCount, plural } from '../../../shared/format.ts';
import { InputError, type Problem } from '../../../shared/problems.ts';
import type { ByteSource } from '../../io/input-file.ts';
import { linesOf } from '../../io/lines.ts';
import { NO_STACK, type ThreadDump } from '../../models/stacks.ts';
import { MAIN } from '../ghc-profile/code.ts';
import { parseRetainerSet, type RetainerSet } from '../ghc-profile/retainer-sets.ts';
import { type Clock, CostTree, CUT } from './tree.ts';

const TOTAL_TIME = /^\s*total time\s*=.*\((\d+) ticks @ (\d+) (us|ms)/;
const TOTAL_BYTES = /^\s*total alloc\s*=\s*([\d,]+) bytes/;
const TREE_TITLES = /^COST CENTRE\s.*\sno\.\s+entries/;
const RETAINER_NOTE = /^\s*(?:Retainer |Max auxiliary|Average number|Current total|-{3})/;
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
  private totalBytes = 0;
  /** How many figures end a row: 6, or 8 with ticks and bytes. 0 before the tree. */
  private figures = 0;
  private readonly path: Open[] = [];
  private sets: number | null = null;
  /** The last row's bytes fall short of its percentage, as when a cut took the end of that number. */
  private lacksDigits = false;
  private badLines = 0;
  private firstBadLine = 0;

  read(line: string, number: number): void {
    const set = parseRetainerSet(line);
    if (set) this.addSet(...set);
    else if (this.figures === 0) this.readHeading(line);
    else if (!RETAINER_NOTE.test(line) && !this.readRow(line) && this.badLines++ === 0)
      this.firstBadLine = number;
  }

  finish(): ThreadDump {
    const { figures, badLines, path } = this;
    if (path.length === 0 && this.sets === null)
      throw new InputError(
        'the report has no cost centres or retainer sets. GHC writes them when the program exits: let it end by itself.',
      );
    const isCut =
      this.lacksDigits || path.some(({ left, children }) => Math.max(...left) > ROUNDING * (children + 2));
    const message = `${plural(badLines, 'line')} could not be read, the first being line ${formatCount(this.firstBadLine)}, so some costs are missing or misplaced.`;
    const warnings = [
      isCut && CUT,
      badLines > 0 && { message },
      figures === 6 && ROUNDED,
      figures === 0 && NO_SIZES,
    ];
    return this.tree.toDump(warnings.filter((warning) => warning !== false));
  }

  private readHeading(line: string): void {
    const time = TOTAL_TIME.exec(line);
    if (time)
      this.clock = { ticks: Number(time[1]), nanoseconds: Number(time[2]) * (time[3] === 'ms' ? 1e6 : 1e3) };
    this.totalBytes = Number(TOTAL_BYTES.exec(line)?.[1].replaceAll(',', '') ?? this.totalBytes);
    if (!TREE_TITLES.test(line)) return;
    if (!this.clock)
      throw new InputError('the report is damaged: it has no line with the total time. Copy it again.');
    this.figures = /\sticks\s+bytes/.test(line) ? 8 : 6;
    this.tree.setClock(this.clock);
  }

  /** A place can hold spaces, so the figures are taken from the right. */
  private readRow(line: string): boolean {
    const words = line.trim().split(/\s+/);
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
    const [ticks = this.ticksIn(time), bytes = (allocation * this.totalBytes) / 100] = exact;
    this.lacksDigits = (100 * bytes) / this.totalBytes < allocation - 2 * ROUNDING;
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
    // A report that was pasted from a web page has no-break spaces.
    if (text.trim()) report.read(text.replace(/\s/g, ' '), number);
  }
  return report.finish();
}
