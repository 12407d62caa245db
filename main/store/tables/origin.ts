// Where a trace came from, and what every stage may add to.
import { type ContentMark, type OpenRequest, type Stage, STAGES } from '../../../shared/input/ingest.ts';
import type { Remedy } from '../../../shared/input/problems.ts';
import type { SourceLocation } from '../../../shared/source/location.ts';
import type { SharedOrigin, SharedSource } from '../../models/shared-trace.ts';
import type { EmbeddedSource } from '../../models/source-maps.ts';
import { code, LOCATION, message, SOURCE_FILE } from './common.ts';
import {
  type Fields,
  flag,
  integer,
  json,
  list,
  nullable,
  oneOf,
  record,
  type Tables,
  text,
} from './fields.ts';

export interface Origin {
  request: OpenRequest;
  format: string;
  facts: string[];
  hasHeap: boolean;
  hasTimeline: boolean;
  takesLog: boolean;
  takesSourceMaps: boolean;
  /** What its notes go by. */
  fingerprint: string;
  content: ContentMark;
  shared: SharedOrigin | null;
  /** The home folder that the program ran with, or `~LOGIN`. Exports hide it. */
  home: string | null;
}

export interface OriginRows {
  origin: Origin;
  stages: { name: Stage };
  warnings: { message: string; remedy: Remedy | null; nativeOnly: boolean };
  locations: SourceLocation;
  sharedSources: SharedSource;
  /** What source maps embed of the files that frames are in, and of those that sites are in. */
  frameSources: EmbeddedSource;
  siteSources: EmbeddedSource;
}

export const SHARED_ORIGIN: Fields<SharedOrigin> = {
  original: text('structure'),
  withValues: flag,
  withSource: flag,
};

export const SHARED_SOURCE: Fields<SharedSource> = {
  ...SOURCE_FILE,
  firstLine: integer({ min: 1, max: 1e7 }),
  text: text('chosen'),
  isWhole: flag,
};

/** An export chooses its own source. */
const EMBEDDED_SOURCE: Fields<EmbeddedSource> = { file: text('local'), text: text('local') };

export const ORIGIN_TABLES: Tables<OriginRows> = {
  origin: {
    stage: 'threads',
    isPortable: false,
    fields: {
      request: record<OpenRequest>({
        file: text('path'),
        exe: json('local'),
        sysroot: json('local'),
        debugDirs: json('local'),
        sourceDirs: json('local'),
        eventlog: json('local'),
        unwinder: json('local'),
        dump: json('local'),
        lite: json('local'),
      }),
      format: code,
      facts: list(message),
      hasHeap: flag,
      hasTimeline: flag,
      takesLog: flag,
      takesSourceMaps: flag,
      fingerprint: text('structure'),
      content: json('local'),
      shared: nullable(record(SHARED_ORIGIN)),
      home: nullable(text('local')),
    },
  },
  stages: { stage: 'any', isPortable: false, fields: { name: oneOf(STAGES) } },
  warnings: {
    stage: 'any',
    isPortable: true,
    // A remedy asks for files of the dump's, which its receiver has no use for.
    fields: { message, remedy: json('local'), nativeOnly: flag },
  },
  locations: { stage: 'any', isPortable: false, fields: LOCATION },
  sharedSources: {
    stage: 'threads',
    isPortable: false,
    // An export chooses its own source.
    fields: { ...SHARED_SOURCE, text: text('local') },
  },
  frameSources: { stage: 'threads', isPortable: false, fields: EMBEDDED_SOURCE },
  siteSources: { stage: 'census', isPortable: false, fields: EMBEDDED_SOURCE },
};
