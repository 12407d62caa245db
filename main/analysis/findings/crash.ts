import type { Finding } from '../../../shared/contract.ts';
import { code } from '../../../shared/text/names.ts';
import { threadName } from '../../../shared/text/threads.ts';
import type { CrashRecord } from '../../models/stacks.ts';
import { isCrashGuessed } from '../stack-places.ts';
import { type Evidence, fact } from './evidence.ts';
import { inFrame } from './thread-places.ts';

function remedyFor({ signal, faultAddress }: CrashRecord): string {
  if (signal === 'SIGABRT')
    return 'Read what the program last wrote to its error output: it usually says which check failed.';
  return faultAddress === null
    ? 'Start at the faulting frame, and follow its callers.'
    : 'Check the values that the faulting line uses, and follow its callers to where they came from.';
}

export function findCrash(evidence: Evidence): Finding[] {
  return evidence.crashes.map((crash) => {
    const { signal, meaning, faultAddress, thread, frame } = crash;
    const place = frame === null ? null : evidence.frames[frame];
    const record = thread === null ? null : evidence.threads[thread];
    const isGuess = isCrashGuessed(evidence.stacks, evidence.frames, evidence.threads, crash);
    const perhaps = isGuess ? ', perhaps' : '';
    const address = faultAddress === null ? '' : ` The address was ${faultAddress}.`;
    const involved = evidence.threads.flatMap((one, index) =>
      one.crashed
        ? [
            fact(
              `${threadName(one)} ${one === record ? `took ${signal}` : 'was the Haskell thread on it'}.`,
              null,
              { kind: 'thread', thread: index },
            ),
          ]
        : [],
    );
    return {
      kind: 'crash',
      rule: 'crash',
      title: `The program crashed with ${signal}${place ? `${perhaps} in ${code(place.name)}` : ''}.`,
      text: `${record ? threadName(record) : 'A thread'} stopped${perhaps}${inFrame(place)}: ${meaning}.${address}${isGuess ? ' The frame is a guess.' : ''}`,
      evidence: [
        ...(frame === null
          ? []
          : [
              fact(`The fault ${isGuess ? 'may be' : 'is'}${inFrame(place)}.`, place, {
                kind: 'frame',
                frame,
              }),
            ]),
        // Native threads come after Haskell's.
        ...involved.toReversed(),
      ],
      remedy: remedyFor(crash),
      bytes: null,
      location: place?.location ?? null,
      locationLabel: isGuess ? 'a guess' : 'the nearest frame of the program’s',
      subject: thread === null ? null : { kind: 'thread', thread },
      deadlock: null,
      threadClaims: thread === null ? [] : [{ claim: 'crashed', thread, frame, isGuess }],
    };
  });
}
