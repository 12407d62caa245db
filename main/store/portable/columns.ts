// Every column that a `.stillframe` file may have. What is not listed here cannot leave.
import type { Column } from '../../models/columns.ts';

export const STACK_COLUMNS = { stackParent: 'int', stackFrame: 'int', stackRepeat: 'int' } as const;

export const SAMPLE_COLUMNS = {
  sampleStack: 'int',
  sampleThread: 'int',
  sampleProfile: 'int',
  sampleEnding: 'int',
  sampleTime: 'float',
  sampleWeight: 'float',
  frameFunction: 'int',
} as const;

export const HEAP_COLUMNS = {
  site: 'int',
  size: 'either',
  address: 'float',
  firstEdge: 'int',
  edgeTarget: 'int',
  edgeLabel: 'int',
  labelWords: 'int',
  labelEnds: 'int',
  privateLabels: 'int',
  pathExceptions: 'int',
} as const;

/** These can be too long to hold, so they go a chunk at a time. */
export const LONG_TIMELINE_COLUMNS = {
  eventTime: 'float',
  eventKind: 'int',
  eventTrack: 'int',
  eventThread: 'int',
  eventValue: 'float',
  spanStart: 'float',
  spanLength: 'float',
  spanKind: 'int',
  spanEvent: 'int',
  valueBand: 'int',
  valueBytes: 'float',
  timelineTextEvent: 'int',
  timelineTextEnd: 'float',
  timelineTextWords: 'int',
} as const;

export const TIMELINE_COLUMNS = {
  runTrack: 'int',
  runSpanEnd: 'int',
  runStart: 'float',
  runEnd: 'float',
  runBusy: 'float',
  censusTime: 'float',
  censusBytes: 'float',
  censusValueEnd: 'int',
  pauseStart: 'float',
  pauseEnd: 'float',
  pauseGeneration: 'int',
  pauseCopied: 'float',
  pointTime: 'float',
  pointValue: 'float',
  markerEvent: 'int',
  markerTime: 'float',
} as const;

/** Only with values: some objects in ascending order, and a short text for each. */
const PREVIEW_COLUMNS = { previewObject: 'int', previewWords: 'int', previewEnds: 'int' } as const;

export const PORTABLE_COLUMNS = {
  ...STACK_COLUMNS,
  ...SAMPLE_COLUMNS,
  ...HEAP_COLUMNS,
  ...LONG_TIMELINE_COLUMNS,
  ...TIMELINE_COLUMNS,
  ...PREVIEW_COLUMNS,
};

export type PortableColumnName = keyof typeof PORTABLE_COLUMNS;
export type PortableColumns = {
  [Name in PortableColumnName]: {
    int: Int32Array;
    float: Float64Array;
    either: Column;
  }[(typeof PORTABLE_COLUMNS)[Name]];
};

export const namesOf = <Name extends string>(columns: Record<Name, string>): Name[] =>
  Object.keys(columns) as Name[];
