import type { TriageExample, TriageGroup } from '../../../shared/contract/triage.ts';
import { threadName } from '../../../shared/text/threads.ts';
import type { ThreadDump } from '../../models/stacks.ts';
import { hashOf } from '../request-files.ts';
import { crashSign } from './crash-sign.ts';
import { liveSign } from './live-sign.ts';
import { callsOf, type Sign } from './sign.ts';

const SHOWN_STACKS = 4;
/** Of one stack. Several share twice as many. */
const SHOWN_FRAMES = 6;

function stacksOf(dump: ThreadDump, { shown }: Sign): TriageExample['stacks'] {
  const some = shown.slice(0, SHOWN_STACKS);
  const count = Math.min(SHOWN_FRAMES, Math.floor((2 * SHOWN_FRAMES) / some.length));
  return some.map(({ thread, from }) => {
    const calls = callsOf(dump, thread);
    const first = Math.max(
      0,
      calls.findIndex(({ frame }) => frame === from),
    );
    return {
      thread: `${threadName(dump.threads[thread])}, ${dump.threads[thread].stateText}`,
      frames: calls
        .slice(first, first + count)
        .map(({ frame, repeat }) => ({ ...frame, frame: dump.frames.indexOf(frame), repeat })),
      hasMore: calls.length > first + count,
    };
  });
}

/** The group that a dump makes alone. Those with one signature belong together. */
export function groupOf(file: string, dump: ThreadDump): TriageGroup {
  const crash = dump.crash?.cause === 'outside' ? null : dump.crash;
  const sign = crash ? crashSign(dump, crash) : liveSign(dump);
  const { kind, title, caveat, marks } = sign;
  const program = dump.modules.find(({ isExecutable }) => isExecutable)?.name ?? null;
  return {
    // With the words in it, they are true of every dump that shares it.
    signature: hashOf(program, title, caveat, marks),
    kind,
    cause: crash?.cause ?? null,
    title: `${title}.`,
    caveat,
    program,
    files: [file],
    example: { file, message: crash?.message ?? null, stacks: stacksOf(dump, sign) },
  };
}
