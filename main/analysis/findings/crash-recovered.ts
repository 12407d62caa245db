// A handler's panic that a server logged and survived. It is no crash, but its request failed.
import type { Finding } from '../../../shared/contract.ts';
import { threadName } from '../../../shared/text/threads.ts';
import { type Evidence, framesOf } from './evidence.ts';
import { inFrame } from './thread-places.ts';

export function findRecoveredPanics(evidence: Evidence): Finding[] {
  return evidence.threads.flatMap((record, thread): Finding[] => {
    if (!record.recovered) return [];
    const frames = [...framesOf(evidence, thread)];
    // Deferred calls run within the panic, and may be the program's too.
    const outer = frames.slice(frames.findIndex(({ name }) => name === 'panic') + 1);
    const place = outer.find(({ category }) => category !== 'runtime') ?? null;
    return [
      {
        kind: 'stack',
        rule: 'failed-task',
        title: `A handler panicked${inFrame(place)}, and the server went on.`,
        text: `${threadName(record)} failed with ${record.recovered.causeText}. \`net/http\` recovered, and dropped that request.`,
        evidence: [],
        remedy: 'Check the values at that line. A lock that the handler took without `defer` is still held.',
        bytes: null,
        location: place?.location ?? null,
        locationLabel: 'the panic passed here',
        subject: { kind: 'thread', thread },
        deadlock: null,
        threads: [thread],
      },
    ];
  });
}
