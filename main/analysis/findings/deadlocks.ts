import type { Finding } from '../../../shared/contract.ts';
import { plural } from '../../../shared/format.ts';
import { threadName } from '../../../shared/threads.ts';
import type { ThreadWait } from '../../models/results.ts';
import type { WaitKind, WaitRecord } from '../../models/waits.ts';
import { type Evidence, fact, listed } from './evidence.ts';
import { describeThread, inPlace, placeOfThread } from './thread-places.ts';

const MAX_NAMED = 3;
const MAX_FACTS = 6;

/** By the number of threads in it, from 1. */
const CYCLE_TEXTS = ['It waits for itself', 'Each waits for the other', 'Each waits for the next'];

const CYCLE_REMEDIES: Record<WaitKind, string> = {
  variable: 'Take locks in one fixed order, or guard both with one lock or one STM transaction.',
  transaction:
    'Each transaction retries until another writes what it read. Take all that a thread needs in one `atomically`, or give up with `orElse` or a timeout.',
  thunk: 'The values are defined in terms of each other. Change one so that it can be worked out alone.',
  delivery:
    '`throwTo` and `killThread` wait while their target is masked. Throw from a thread of its own, or unmask the target while it waits.',
  monitor:
    'Enter the monitors in one fixed order, or leave one `synchronized` block before calling code that enters another.',
};
const GONE = 'Whatever should have woken it has finished or died.';
const ORPHAN_REMEDIES: Partial<Record<WaitKind, string>> = {
  variable: `${GONE} Fill the variable on every way out (\`finally\`, \`forkFinally\`), or let \`async\` pass the exception on.`,
  transaction: `${GONE} Have the writer say that it is done on every way out (\`finally\`), for example by closing the queue, or \`link\` the threads.`,
};

type KindedWait = ThreadWait & Pick<WaitRecord, 'kind'>;

function subjectPhrase({ threads }: Evidence, waits: ThreadWait[]): string {
  if (waits.length > MAX_NAMED) return plural(waits.length, 'thread');
  const names = waits.map(({ thread }) => threadName(threads[thread]).replace('Thread ', ''));
  return `${waits.length === 1 ? 'Thread' : 'Threads'} ${listed(names)}`;
}

function describe(evidence: Evidence, waits: KindedWait[]): Finding {
  const cycle = waits.filter(({ inCycle }) => inCycle);
  const causes = cycle.length > 0 ? cycle : waits.filter(({ waitsFor }) => waitsFor.length === 0);
  const behind = waits.filter((wait) => !(cycle.length > 0 ? wait.inCycle : wait.waitsFor.length === 0));
  const [first] = causes;
  const place = placeOfThread(evidence, first.thread);
  const places = [
    ...new Set(
      causes.slice(0, MAX_NAMED).map(({ thread }) => inPlace(placeOfThread(evidence, thread)).trim()),
    ),
  ].filter(Boolean);
  const sentences =
    cycle.length > 0
      ? [
          `${CYCLE_TEXTS[Math.min(cycle.length, CYCLE_TEXTS.length) - 1]}${places.length > 0 ? `: ${listed(places)}` : ''}.`,
        ]
      : [
          `${causes.length === 1 ? 'It is' : 'They are'} ${evidence.threads[first.thread].stateText}${inPlace(place)}, and no other thread can reach what would wake ${causes.length === 1 ? 'it' : 'them'}.`,
        ];
  if (!causes.every(({ isCertain }) => isCertain))
    sentences.push('Other threads may reach these locks too, but only their holders release them.');
  if (behind.length > 0)
    sentences.push(`${plural(behind.length, 'more thread is', 'more threads are')} stuck behind.`);
  const facts = [...causes, ...behind].slice(0, MAX_FACTS).map(({ thread, waitsFor }) => {
    const names = waitsFor
      .slice(0, MAX_NAMED)
      .map((other) => threadName(evidence.threads[other]).replace('Thread', 'thread'));
    return fact(
      describeThread(evidence, thread) + (names.length > 0 ? `, for ${listed(names)}` : ''),
      placeOfThread(evidence, thread),
      { kind: 'thread', thread },
    );
  });
  return {
    kind: 'deadlock',
    rule: 'deadlock',
    title: `${subjectPhrase(evidence, causes)} ${cycle.length === 0 ? 'can never wake' : `${cycle.length === 1 ? 'is' : 'are'} deadlocked`}.`,
    text: sentences.join(' '),
    evidence: facts,
    remedy:
      cycle.length > 0
        ? [...new Set(cycle.map(({ kind }) => CYCLE_REMEDIES[kind]))].join(' ')
        : (ORPHAN_REMEDIES[first.kind] ?? GONE),
    bytes: null,
    location: place?.location ?? null,
    subject: { kind: 'thread', thread: first.thread },
    deadlock: first.deadlock,
  };
}

export function findDeadlocks(evidence: Evidence): Finding[] {
  const stuck = evidence.threadWaits.flatMap((wait, row) =>
    wait.deadlock === null ? [] : [{ ...wait, kind: evidence.waits[row].kind }],
  );
  const deadlocks = [...Map.groupBy(stuck, ({ deadlock }) => deadlock).values()];
  // One mistake can strand thousands of threads, each on its own variable.
  const byCause = Map.groupBy(deadlocks, (waits) => {
    if (waits.some(({ inCycle }) => inCycle)) return waits;
    const { stack } =
      evidence.threads[(waits.find(({ waitsFor }) => waitsFor.length === 0) ?? waits[0]).thread];
    return stack;
  });
  return [...byCause.values()]
    .map((same) => same.flat())
    .sort((a, b) => b.length - a.length)
    .map((waits) => describe(evidence, waits));
}
