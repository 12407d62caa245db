import type { WeightUnit } from '../../../shared/contract.ts';
import type { Ending, ProfileRecord, SampleColumns, SampledThreadRecord } from '../../models/samples.ts';
import { ENDING, redactedName } from './common.ts';
import {
  choice,
  type ColumnDeclarations,
  count,
  flag,
  nullable,
  replacedBy,
  type Tables,
  text,
} from './fields.ts';

export interface ProfileRows {
  profiles: ProfileRecord;
  sampledThreads: SampledThreadRecord;
  sampleEndings: Ending;
}

export interface ProfileColumns extends SampleColumns {
  frameFunction: Int32Array;
}

const STORED = { stage: 'threads', isPortable: true } as const;

export const PROFILE_TABLES: Tables<ProfileRows> = {
  profiles: {
    ...STORED,
    fields: {
      name: text('label'),
      unit: choice<WeightUnit>({ nanoseconds: 1, bytes: 1, count: 1 }),
      hasTimes: flag,
      samples: nullable(count),
    },
  },
  sampledThreads: {
    ...STORED,
    fields: {
      id: text('id'),
      label: replacedBy('redactedName', nullable(text('label'))),
      process: nullable(text('id')),
      redactedName,
    },
  },
  sampleEndings: { ...STORED, fields: ENDING },
};

const INTEGERS = { ...STORED, type: 'int', privacy: 'structure' } as const;
const FLOATS = { ...INTEGERS, type: 'float' } as const;

export const PROFILE_COLUMNS: ColumnDeclarations<ProfileColumns> = {
  sampleStack: INTEGERS,
  sampleThread: INTEGERS,
  sampleProfile: INTEGERS,
  sampleEnding: INTEGERS,
  sampleTime: FLOATS,
  sampleWeight: FLOATS,
  frameFunction: INTEGERS,
};
