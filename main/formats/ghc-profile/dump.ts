import type { Problem } from '../../../shared/problems.ts';
import type { Samples } from '../../models/samples.ts';
import { type FrameRecord, StackBuilder, type ThreadDump } from '../../models/stacks.ts';

/** These files have no threads to show, and some no samples either. */
export function dumpOf(
  warnings: Problem[],
  profile?: { frames: FrameRecord[]; stacks: StackBuilder; samples: Samples },
): ThreadDump {
  const { frames = [], stacks = new StackBuilder(), samples } = profile ?? {};
  return { frames, stacks: stacks.build(), threads: [], crash: null, modules: [], warnings, samples };
}
