import { formatCount, plural } from '../../../shared/text/format.ts';
import type { ReportProgress } from '../../../shared/input/ingest.ts';
import type { Problem } from '../../../shared/input/problems.ts';
import { linesOf } from '../../io/lines.ts';
import type { Run } from '../../models/snapshot.ts';
import type { TimelineBuilder } from '../../models/timeline-builder.ts';
import { NONE, type Timeline } from '../../models/timeline.ts';
import type { Input } from '../format.ts';
import { BREAKDOWNS, type BreakdownLetter, guessLetter, namedBand } from '../common/ghc-profile/bands.ts';
import { Censuses, NO_CENSUS } from '../common/ghc-profile/censuses.ts';
import { withSideNames } from '../common/ghc-profile/side-names.ts';

/** C writes a comma in some locales. */
const KEYWORD = /^(BEGIN_SAMPLE|END_SAMPLE|MARK)\s+(\d{1,9}(?:[.,]\d*)?)$/;
const BAND = /^(?:(.*\S)\s+)?(\d{1,16})$/;
const LINES_PER_REPORT = 2 ** 16;

const CUT =
  'The heap profile is cut short, so the program was killed or is still running. It shows the censuses that were ' +
  'written whole; later ones are missing.';

/** The options come only in the job line of a profiled build. The last wins. */
function letterOf(job: string, ids: string[]): BreakdownLetter {
  const options = job.slice(job.indexOf('+RTS') >>> 0).match(/(?<= -h)[cmdyrbTie](?=[\s"])/g);
  return (options?.at(-1) as BreakdownLetter | undefined) ?? guessLetter(ids);
}

class Reader {
  job = '';
  /** Of the last census begun. */
  time = 0;
  /** A run that finishes ends with an empty census. */
  isFinished = false;
  firstBadLine = 0;
  badLines = 0;
  readonly censuses: Censuses;
  private readonly builder: TimelineBuilder;
  private isInHeader = true;
  /** Empty censuses since the last with bands. Those at either end only mark the run's start and end. */
  private empties: number[] = [];
  private markKind = NONE;

  constructor(builder: TimelineBuilder) {
    this.builder = builder;
    this.censuses = new Censuses(builder);
  }

  /** The last line of a file that is cut may be only the start of one. */
  read(line: string, number: number, isLast: boolean): void {
    const keyword = KEYWORD.exec(line);
    if (keyword) return this.readKeyword(keyword[1], Math.round(Number(keyword[2].replace(',', '.')) * 1e9));
    const band = this.censuses.isOpen ? BAND.exec(line) : null;
    if (band) {
      if (this.empties.length > 0) this.keepEmpties();
      this.censuses.add(band.at(1) ?? '', Number(band[2]));
    } else if (this.isInHeader) {
      if (line.startsWith('JOB')) this.job = line;
    } else if (!isLast || this.isFinished) {
      if (this.badLines++ === 0) this.firstBadLine = number;
    }
  }

  private readKeyword(keyword: string, time: number): void {
    const { censuses } = this;
    this.isInHeader = false;
    if (keyword === 'MARK') {
      if (this.markKind === NONE) this.markKind = this.builder.events.addKind('Mark', 'marker');
      this.builder.events.add(time, this.markKind, NONE, NONE, 0);
    } else if (keyword === 'BEGIN_SAMPLE') {
      if (!censuses.isEmpty) censuses.end();
      this.isFinished = false;
      censuses.begin((this.time = time));
    } else if (!censuses.isEmpty) {
      censuses.end();
    } else if (censuses.isOpen) {
      this.isFinished = this.time > 0 || this.empties.length > 0;
      this.empties.push(this.time);
      censuses.drop();
    }
  }

  private keepEmpties(): void {
    for (const time of this.empties.filter((time) => time > 0)) {
      this.censuses.begin(time);
      this.censuses.end();
    }
    this.empties = [];
    this.censuses.begin(this.time);
  }
}

export function readHeapProfile(
  input: Input,
  builder: TimelineBuilder,
  onProgress: ReportProgress,
): Timeline & { warnings: Problem[]; run: Run } {
  const reader = new Reader(builder);
  let number = 0;
  for (const { text, end } of linesOf(input.file)) {
    if (++number % LINES_PER_REPORT === 0)
      onProgress({ phase: 'Reading the heap profile', fraction: end / input.file.size });
    const line = text.trim();
    if (line) reader.read(line, number, end === input.file.size);
  }
  const { censuses, badLines, isFinished } = reader;
  const letter = letterOf(reader.job, censuses.ids);
  const named = censuses.ids.map((id) => namedBand(letter, id));
  const { bands, warnings } = withSideNames(input, letter, named, censuses.weights);
  if (!isFinished) warnings.unshift({ message: CUT });
  else if (censuses.count === 0) warnings.unshift(NO_CENSUS);
  if (badLines > 0) {
    const message = `${plural(badLines, 'line')} could not be read, the first being line ${formatCount(reader.firstBadLine)}, so some bands may be too small. Copy the file again.`;
    warnings.unshift({ message });
  }
  const run = { program: /^JOB\s+"([^\s"]+)/.exec(reader.job)?.[1] ?? null, pid: null };
  return { ...builder.finish(reader.time, { breakdown: BREAKDOWNS[letter], bands }), warnings, run };
}
