import type { Open } from '../format.ts';
import { withBusiestCoresFirst } from '../perf/hybrid.ts';
import { opensProfile } from '../common/profile/format.ts';
import { readPerfScript } from './read.ts';

export const open: Open = opensProfile('perf script text', readPerfScript, withBusiestCoresFirst);
