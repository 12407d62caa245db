// A thread that hangs in a crash handler has an earlier fault, which matters more than the hang.
import type { Finding } from '../../../shared/contract.ts';
import { threadName } from '../../../shared/text/threads.ts';
import { type Evidence, framesOf } from './evidence.ts';
import { inFrame, MAX_NAMED } from './thread-places.ts';

/** Empty with nested handlers, since it is not stored which of them is the fault's. */
function faultPlace(evidence: Evidence, thread: number): string {
  const frames = [...framesOf(evidence, thread)];
  const trampoline = frames.findIndex(({ type }) => type === 'SIGNAL');
  if (trampoline < 0 || trampoline !== frames.findLastIndex(({ type }) => type === 'SIGNAL')) return '';
  const own = frames.findIndex(({ category }, at) => at > trampoline && category !== 'runtime');
  const isGuess = frames.slice(0, own + 1).some(({ method }) => method === 'scan');
  return own < 0 || isGuess ? '' : inFrame(frames[own]);
}

export function withHandledFaults(evidence: Evidence, finding: Finding): Finding {
  const sentences = (finding.threads ?? [])
    .filter((thread) => evidence.threads[thread].handling)
    .slice(0, MAX_NAMED)
    .flatMap((thread) => {
      const record = evidence.threads[thread];
      const { handling } = record;
      if (!handling) return [];
      return `${threadName(record)} is in a signal handler, after a ${handling.signal}${faultPlace(evidence, thread)}: ${handling.meaning}.`;
    });
  return sentences.length === 0 ? finding : { ...finding, text: [finding.text, ...sentences].join(' ') };
}
