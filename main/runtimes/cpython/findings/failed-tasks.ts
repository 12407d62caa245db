// asyncio logs a task's exception only when the task is freed, so one that is kept fails in silence.
import type { Finding } from '../../../../shared/contract.ts';
import { plural } from '../../../../shared/text/format.ts';
import { threadName } from '../../../../shared/text/threads.ts';
import { fact, type HeapEvidence, objectAt, siteOf } from '../../../analysis/findings/evidence.ts';
import { nameOf } from '../../../analysis/findings/heap/holder-words.ts';
import {
  inFrame,
  MAX_NAMED,
  placed,
  placeOfThread,
  threadFact,
  threadPlace,
} from '../../../analysis/findings/thread-places.ts';
import { fieldOf } from './causes.ts';

/** The state of a task whose exception has not been retrieved. */
export const FAILED = 'Failed';

export function findFailedTasks(evidence: HeapEvidence): Finding[] {
  const failed = evidence.threads.flatMap(({ kind, state }, thread) => {
    if (kind !== 'task' || state !== FAILED) return [];
    const task = evidence.threadObject[thread];
    const exception = task > 0 ? fieldOf(evidence, task, '_exception') : undefined;
    const type = exception === undefined ? 'an exception' : nameOf(siteOf(evidence, exception));
    return { thread, exception, type, frame: placeOfThread(evidence, thread) };
  });
  return Array.from(Map.groupBy(failed, ({ type, frame }) => type + inFrame(frame)).values(), (same) => {
    const [{ thread, exception, type, frame }] = same;
    const threads = same.map((one) => one.thread);
    const who =
      same.length === 1
        ? `${threadName(evidence.threads[thread])} has`
        : `${plural(same.length, 'task')} have`;
    return {
      kind: 'stack',
      rule: 'failed-task',
      title: `${who} failed with ${type}, which nothing has retrieved.`,
      text: `The exception ended a call${inFrame(frame)}. asyncio logs it only when the task is freed.`,
      evidence: [
        ...threads.slice(0, MAX_NAMED).map((one) => threadFact(evidence, one)),
        ...(exception === undefined ? [] : [fact(`The exception: ${type}`, null, objectAt(exception))]),
      ],
      remedy:
        'If the task is meant to go on, catch the exception inside its loop. To learn of a failure at once, await the task, run it in a `TaskGroup`, or check it in `add_done_callback`.',
      bytes: null,
      location: frame?.location ?? null,
      locationLabel: 'the exception passed here',
      subject: { kind: 'thread', thread },
      deadlock: null,
      threads,
      threadClaims: placed(evidence, threads, threadPlace(evidence, thread)),
    };
  });
}
