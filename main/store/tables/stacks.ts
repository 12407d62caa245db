import type { Frame, LoadedModule } from '../../../shared/contract.ts';
import { CRASH_CAUSES } from '../../../shared/contract/threads.ts';
import type { CrashRecord, FrameRecord, ThreadRecord } from '../../models/stacks.ts';
import { code, ENDING, LOCATION, location, message, namedWith, redactedName } from './common.ts';
import {
  choice,
  type ColumnDeclarations,
  count,
  flag,
  formerly,
  integer,
  json,
  list,
  nullable,
  nullish,
  oneOf,
  onlyWithValues,
  record,
  replacedBy,
  type Tables,
  text,
} from './fields.ts';
import { lockWait } from './lock-waits.ts';

export interface StackRows {
  frames: FrameRecord;
  threads: ThreadRecord;
  crashes: CrashRecord;
  modules: LoadedModule;
}

export interface StackColumns {
  stackParent: Int32Array;
  stackFrame: Int32Array;
  stackRepeat: Int32Array;
}

/** A word of ours, and each runtime has its own. */
const kind = text('structure', { pattern: '^[a-z]{1,16}$' });
const STORED = { stage: 'threads', isPortable: true } as const;
const [address, path] = [nullable(text('address')), text('path')];

export const STACK_TABLES: Tables<StackRows> = {
  frames: {
    ...STORED,
    fields: {
      ...namedWith('redactedName'),
      kind,
      function: replacedBy('redactedName', nullable(code)),
      address,
      type: nullable(code),
      method: choice<Frame['method']>({
        registers: 1,
        tables: 1,
        intervals: 1,
        scan: 1,
        'frame-pointer': 1,
        entry: 1,
        signal: 1,
        'stg-run': 1,
        recorded: 1,
        runtime: 1,
        ipe: 1,
        dwarf: 1,
        symbol: 1,
        none: 1,
      }),
      inlined: flag,
      details: onlyWithValues(nullish(list(text('value')))),
      redactedName,
      isDeclaration: nullish(flag),
      isMapped: nullish(flag),
      handler: nullish(record<NonNullable<FrameRecord['handler']>>({ name: code, location })),
    },
  },
  threads: {
    ...STORED,
    fields: {
      kind,
      id: text('id'),
      label: nullable(text('label')),
      state: code,
      stateText: code,
      crashed: flag,
      ...ENDING,
      depth: count,
      stack: integer(),
      address: count,
      idle: flag,
      lockWait: nullish(lockWait),
      waitedMinutes: nullish(count),
      handling: nullish(record({ signal: code, meaning: message })),
      recovered: nullish(record({ causeText: message })),
      servesUnlisted: nullish(flag),
    },
  },
  crashes: {
    ...STORED,
    fields: {
      signal: code,
      cause: formerly('unknown', oneOf(CRASH_CAUSES)),
      isCauseGuess: formerly(false, flag),
      meaning: message,
      faultAddress: address,
      message: formerly(null, nullable(text('value'))),
      whyNoMessage: formerly(null, nullable(message)),
      exceptionType: formerly(null, nullable(code)),
      panicPlace: formerly(null, nullable(record(LOCATION))),
      functionPlace: formerly(null, nullable(record(LOCATION))),
      endedBy: formerly(null, nullable(code)),
      isInHandler: formerly(false, flag),
      thread: nullable(count),
      frame: nullable(count),
      through: formerly(null, nullable(count)),
      causeText: nullish(message),
      remedy: nullish(message),
    },
  },
  modules: {
    ...STORED,
    fields: {
      name: code,
      path,
      isExecutable: flag,
      start: text('id'),
      end: text('id'),
      buildId: nullable(code),
      status: choice<LoadedModule['status']>({ found: 1, 'in-dump': 1, missing: 1, 'other-build': 1 }),
      file: nullable(path),
      debugFile: nullable(path),
      symbols: choice<LoadedModule['symbols']>({ full: 1, exported: 1, none: 1 }),
      lines: flag,
      unwindTables: list(code),
      problem: nullable(message),
      remedy: json('local'),
      inStacks: flag,
    },
  },
};

const INTEGERS = { ...STORED, type: 'int', privacy: 'structure' } as const;

export const STACK_COLUMNS: ColumnDeclarations<StackColumns> = {
  stackParent: INTEGERS,
  stackFrame: INTEGERS,
  stackRepeat: INTEGERS,
};
