import type { StackEnd } from '../../../shared/contract.ts';
import type { Ending } from '../../models/samples.ts';

/** The ways in which only a sample's stack can end. */
export const SAMPLE_ENDINGS = {
  'copy-full': {
    end: 'truncated',
    cutReason: 'it is deeper than the part that perf copied (--call-graph dwarf,65528 copies the most)',
  },
  'chain-full': {
    end: 'truncated',
    cutReason: 'it has more frames than the kernel records (see kernel.perf_event_max_stack)',
  },
  'chain-broken': {
    end: 'no-rule',
    cutReason: 'its frame pointers lead to no caller (--call-graph dwarf needs none)',
  },
  'chain-elsewhere': {
    end: 'truncated',
    cutReason: 'the rest of it is in a guest, a hypervisor or a deferred record, which are not read',
  },
  'in-branches': {
    end: 'truncated',
    cutReason:
      'its callers are in LBR records, which are not read (open the text of perf script, or record with --call-graph dwarf)',
  },
  'other-machine': {
    end: 'no-rule',
    cutReason: 'only the registers of x86-64 and AArch64 programs are read',
  },
  unreadable: { end: 'unreadable', cutReason: 'the memory that holds its next frame was not recorded' },
  'not-recorded': {
    end: 'not-recorded',
    cutReason: 'callers were not recorded (see perf record --call-graph)',
  },
} satisfies Record<string, Ending>;

export type SampleEnd = StackEnd | keyof typeof SAMPLE_ENDINGS;

export const isSampleEnding = (end: SampleEnd): end is keyof typeof SAMPLE_ENDINGS => end in SAMPLE_ENDINGS;
