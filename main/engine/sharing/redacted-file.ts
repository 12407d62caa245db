// A stored trace with the user's data taken out. Every export reads through this, and through nothing else.
import { baseName } from '../../../shared/format.ts';
import { lazy } from '../../../shared/lazy.ts';
import type { Column } from '../../models/columns.ts';
import { sharedLabelNames, sharedSite } from '../../models/privacy.ts';
import { textAt, type Texts, textsOf } from '../../models/texts.ts';
import { CHUNK_LENGTH, type ColumnReader } from '../../store/chunks.ts';
import type { Columns, Rows } from '../../store/schema.ts';
import { TraceFile, wholeColumn } from '../../store/trace-file.ts';
import { localHomes } from './homes.ts';
import { scrubber, withoutFolders } from './scrubbing.ts';

/** `all`: names of code, and figures. A function gives the part of a row that may leave. */
type Policy = {
  [Table in keyof Rows]: 'all' | 'none' | ((row: Rows[Table], withValues: boolean) => Rows[Table]);
};

function sharedFrame({ sharedName, ...frame }: Rows['frames']): Rows['frames'] {
  const names = sharedName ? { name: sharedName, fullName: sharedName, function: sharedName } : {};
  return { ...frame, ...names, details: null };
}

/** Some profilers name a thread after the command line. */
export const sharedLabel = (label: string): string =>
  label.replace(/^(Program: \S+) .+|\s--?[a-z].*/is, '$1 …');

/** It has every table, so that a new one does not compile until someone has decided on it. */
const POLICY: Policy = {
  origin: (origin) => ({ ...origin, home: null, request: { file: baseName(origin.request.file) } }),
  stages: 'all',
  warnings: (warning) => ({ ...warning, message: withoutFolders(warning.message), remedy: null }),
  locations: 'all',
  sharedSources: 'none',

  frames: (frame, withValues) => (withValues ? frame : sharedFrame(frame)),
  threads: 'all',
  crashes: 'all',
  modules: (module) => ({
    ...module,
    path: baseName(module.path),
    file: module.file && baseName(module.file),
    debugFile: module.debugFile && baseName(module.debugFile),
    problem: module.problem && withoutFolders(module.problem),
    remedy: null,
  }),
  profiles: 'all',
  sampledThreads: (thread, withValues) =>
    withValues ? thread : { ...thread, label: thread.label && sharedLabel(thread.label) },
  sampleEndings: 'all',

  heap: 'all',
  sites: (site, withValues) => (withValues ? site : sharedSite(site)),
  waits: 'all',
  siteTallies: 'all',
  siteExamples: 'all',
  classRetained: 'all',
  retainedGroups: 'all',
  groupSites: 'all',
  threadWaits: 'all',
  retainerSets: 'all',
  setSites: 'all',
  // These two are worked out from shared names, and quote no value.
  retainers: 'all',
  findings: 'all',

  timeline: (timeline, withValues) => (withValues ? timeline : { ...timeline, texts: 0 }),
  tracks: 'all',
  eventKinds: 'all',
  series: (series, withValues) =>
    withValues ? series : { ...series, name: series.sharedName ?? series.name, sharedName: null },
  timelineThreads: 'all',
  bands: 'all',
};

const VALUE_COLUMNS: (keyof Columns)[] = ['timelineTextEvent', 'timelineTextEnd', 'timelineTextWords'];

/** The same plain data, with every text changed. */
export function mapTexts<Value>(
  value: Value,
  change: (text: string, key: string) => string,
  key = '',
): Value {
  if (typeof value === 'string') return change(value, key) as Value;
  if (Array.isArray(value)) return value.map((item: unknown) => mapTexts(item, change, key)) as Value;
  if (value === null || typeof value !== 'object') return value;
  return Object.fromEntries(
    Object.entries(value).map(([name, item]) => [name, mapTexts(item, change, name)]),
  ) as Value;
}

export class RedactedFile extends TraceFile {
  readonly withValues: boolean;
  private readonly scrubber = lazy(() => {
    const [{ home, request }] = super.rows('origin');
    const sources = new Set(super.rows('locations').map(({ file }) => file));
    const modules = super.rows('modules').flatMap(({ path, file }) => [path, file ?? path]);
    return scrubber([...localHomes(), home ?? ''], [...sources], [...modules, request.file]);
  });
  private readonly labels = lazy((): Texts => {
    const whole = (name: keyof Columns): Int32Array => wholeColumn(super.columnReader(name)) as Int32Array;
    const stored = { words: whole('labelWords'), ends: whole('labelEnds') };
    const { words, ends } = this.withValues ? stored : sharedLabelNames(stored, whole('privateLabels'));
    return textsOf(
      ends.keys().map((index) =>
        this.scrub(
          textAt(
            index,
            (at) => words[at],
            (at) => ends[at],
          ),
        ),
      ),
    );
  });

  constructor(path: string, withValues: boolean) {
    super(path, 'existing');
    this.withValues = withValues;
  }

  readonly scrub = (text: string): string => this.scrubber()(text);

  override rows<Table extends keyof Rows>(table: Table): Rows[Table][] {
    const policy = POLICY[table];
    if (policy === 'none') return [];
    return super
      .rows(table)
      .map((row) => mapTexts(policy === 'all' ? row : policy(row, this.withValues), this.scrub));
  }

  protected override columnReader(name: keyof Columns): ColumnReader {
    const stored = super.columnReader(name);
    if (VALUE_COLUMNS.includes(name) && !this.withValues) return { ...stored, length: 0 };
    if (name !== 'labelWords' && name !== 'labelEnds') return stored;
    const column: Column = name === 'labelWords' ? this.labels().words : this.labels().ends;
    return {
      ...stored,
      length: column.length,
      read: (chunk, target) => target.set(column.subarray(chunk * CHUNK_LENGTH, (chunk + 1) * CHUNK_LENGTH)),
    };
  }
}
