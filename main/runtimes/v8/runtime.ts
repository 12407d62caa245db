import type { Runtime } from '../runtime.ts';
import { SLICED_STRINGS, UNSENT_WRITES } from './findings/causes.ts';
import { searchScripts } from './findings/source-search.ts';
import { withSuspendedCalls } from './findings/suspended-calls.ts';
import { V8_FRAMES } from './profile-frames.ts';

// JavaScript. Its heap snapshots are a format of their own, so it has rules and no reader.
export const V8: Runtime = {
  name: 'JavaScript',
  rules: {
    frames: V8_FRAMES,
    causes: [UNSENT_WRITES, SLICED_STRINGS],
    amendFindings: withSuspendedCalls,
    searchSource: searchScripts,
  },
};
