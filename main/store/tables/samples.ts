import type { Ending, ProfileRecord, SampleColumns, SampledThreadRecord } from '../../models/samples.ts';
import type { Tables } from './fields.ts';

export interface ProfileRows {
  profiles: ProfileRecord;
  sampledThreads: SampledThreadRecord;
  sampleEndings: Ending;
}

export interface ProfileColumns extends SampleColumns {
  frameFunction: Int32Array;
}

export const PROFILE_TABLES: Tables<ProfileRows> = {
  profiles: { name: 'value', unit: 'value', hasTimes: 'value', samples: 'value' },
  sampledThreads: { id: 'value', label: 'value', process: 'value' },
  sampleEndings: { end: 'value', cutReason: 'value' },
};
