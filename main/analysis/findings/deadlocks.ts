import type { Finding, ThreadClaim } from '../../../shared/contract.ts';
import { plural } from '../../../shared/text/format.ts';
import { activityOf } from '../../../shared/text/native-states.ts';
import { threadNoun, threadName } from '../../../shared/text/threads.ts';
import type { ThreadWait } from '../../models/results.ts';
import { isJoin, type WaitKind, type WaitRecord } from '../../models/waits.ts';
import { byAddress } from '../lock-waits.ts';
import type { StackPlace } from '../stack-places.ts';
import { distinctPlaces, isWrapper } from './cycle-places.ts';
import { type Evidence, fact, listed } from './evidence.ts';
import { type RuntimeRules, threadRules } from './runtime-rules.ts';
import {
  inPlace,
  lineOf,
  MAX_NAMED,
  nameOf,
  placed,
  placeKeys,
  threadPlace,
  subjectPhrase,
  threadFact,
} from './thread-places.ts';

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
  initialization:
    'A static initializer keeps other threads out of its class until it ends. Do not let two of them need each other’s classes, or initialize both on one thread first.',
  lock: 'Take the locks in one fixed order, or take the second with `tryLock` and let go of the first if that fails.',
};
const GONE = 'Whatever should have woken it has finished or died.';
const ORPHAN_REMEDIES: Partial<Record<WaitKind, string>> = {
  variable: `${GONE} Fill the variable on every way out (\`finally\`, \`forkFinally\`), or let \`async\` pass the exception on.`,
  transaction: `${GONE} Have the writer say that it is done on every way out (\`finally\`), for example by closing the queue, or \`link\` the threads.`,
  lock: 'Call `unlock` in a `finally` block, so that no return or exception skips it.',
};

const ANY_ORDER = 'Take the locks in one fixed order, or let go of the first before waiting for the second.';
const ANY_ORPHAN = 'Release it on every way out of the thread. After a `fork`, make it anew in the child.';

const NATIVE_REMEDIES = {
  itself:
    'It asks for a lock that it holds already. Unlock it first, or have the inner function expect the lock to be held.',
  join: 'Do not join a thread that needs the joining one: release the locks before the join.',
  cycle: 'Take the locks in one fixed order, or take both at once, as `std::scoped_lock` does.',
  orphan:
    'Unlock it on every way out of the thread, cancellation included. If the process is the child of a `fork`, take the lock around that with `pthread_atfork`.',
};

type KindedWait = ThreadWait &
  Pick<WaitRecord, 'kind'> & {
    /** Its object, or else its address. */
    lock: number | string | null | undefined;

    isNative: boolean;
    isJoin: boolean;
    /** The lock is one of C's or C++'s, which the remedy can then name. */ isOfC: boolean;
  };

function cycleRemedy(cycle: KindedWait[]): string {
  if (cycle.some((wait) => wait.isJoin)) return NATIVE_REMEDIES.join;
  if (cycle[0].isNative && cycle.length === 1) return NATIVE_REMEDIES.itself;
  if (cycle[0].isNative) return cycle.every(({ isOfC }) => isOfC) ? NATIVE_REMEDIES.cycle : ANY_ORDER;
  if (cycle.length === 1 && cycle[0].kind === 'lock')
    return 'It asks for a lock that it holds already. A read lock cannot be upgraded: release it before taking the write lock.';
  return [...new Set(cycle.map(({ kind }) => CYCLE_REMEDIES[kind]))].join(' ');
}

const threadsOf = (waits: ThreadWait[]): number[] => waits.map(({ thread }) => thread);

const placeTexts = (places: (StackPlace | null)[]): string[] =>
  [...new Set(places.map((place) => inPlace(place).trim()))].filter(Boolean);

/** `shown` are the places of the first few threads, and `callers` those that tell them apart, if the former do not. */
function cycleSentences(cycle: KindedWait[], shown: (StackPlace | null)[], callers: StackPlace[]): string[] {
  const places = placeTexts(shown);
  const locks = [...new Set(cycle.map(({ lockName }) => lockName?.phrase ?? ''))];
  const isRing = cycle.every(({ waitsFor }) => waitsFor.length === 1);
  const text =
    isRing || cycle.length < 3
      ? CYCLE_TEXTS[Math.min(cycle.length, CYCLE_TEXTS.length) - 1]
      : 'Each waits for others of them';
  const sentences = [`${text}${places.length > 0 ? `: ${places.join('; ')}` : ''}.`];
  if (callers.length > 0)
    sentences.push(`Their stacks differ further out: ${placeTexts(callers).join('; ')}.`);
  // The same field of two objects has one name.
  const count = new Set(cycle.map(({ lock }) => lock)).size;
  const several = locks.length === 1 && count > 1 ? `${plural(count, 'different lock')}, each of them ` : '';
  if (!locks.includes('') && locks.length <= MAX_NAMED)
    sentences.push(`${cycle.length === 1 ? 'It needs' : 'They need'} ${several}${listed(locks)}.`);
  if (!cycle.every(({ isCertain }) => isCertain))
    sentences.push('Other threads may reach these locks too, but only their holders release them.');
  return sentences;
}

/** `alike` are those of `causes` that are at the place of the first. */
function orphanSentence(evidence: Evidence, causes: KindedWait[], alike: number[]): string {
  const [{ thread, kind, lockName, isNative }] = causes;
  const isOne = causes.length === 1;
  const who = isOne ? 'It is' : alike.length === causes.length ? 'They are' : 'The first is';
  const where = `${who} ${evidence.threads[thread].stateText}${inPlace(threadPlace(evidence, thread))}`;
  if (isNative)
    return `${where}. The thread that took ${lockName?.phrase ?? 'the lock'} is not in the process: it has exited, or was left behind by a \`fork\`.`;
  if (kind === 'lock')
    return `${where}. The thread that took ${lockName?.phrase ?? 'the lock'} has finished without releasing it.`;
  const what = isOne && lockName ? `, for ${lockName.phrase}` : '';
  return `${where}${what}, and no other thread can reach what would wake ${isOne ? 'it' : 'them'}.`;
}

function waitFact(
  evidence: Evidence,
  { thread, waitsFor, lockName, ...wait }: KindedWait,
): Finding['evidence'][number] {
  const names = listed(waitsFor.slice(0, MAX_NAMED).map((other) => nameOf(evidence, other)));
  const awaited = [lockName?.phrase, !wait.isJoin && names].filter(Boolean).join(', and so for ');
  return threadFact(evidence, thread, '', awaited && `, for ${awaited}`);
}

function describe(evidence: Evidence, waits: KindedWait[], placeKey: (thread: number) => string): Finding {
  const isCycle = waits.some(({ inCycle }) => inCycle);
  const isCause = ({ inCycle, waitsFor }: ThreadWait): boolean => (isCycle ? inCycle : waitsFor.length === 0);
  const [causes, behind] = [waits.filter(isCause), waits.filter((wait) => !isCause(wait))];
  const [first] = causes;
  const place = threadPlace(evidence, first.thread);
  const heads = threadsOf(causes);
  const alike = heads.filter((thread) => placeKey(thread) === placeKey(first.thread));
  const claims: ThreadClaim[] = [
    { claim: isCycle ? 'cycle' : 'never-wake', threads: heads },
    ...placed(evidence, alike, place),
  ];
  const named = heads.slice(0, MAX_NAMED);
  const distinct = (isCycle && distinctPlaces(evidence, named)) || [];
  const isWrapped = distinct.length > 0 && isWrapper(place, distinct);
  const shown = isWrapped ? distinct : named.map((thread) => threadPlace(evidence, thread));
  claims.push(...distinct.flatMap((own, at) => placed(evidence, [named[at]], own)));
  const apart = distinct.map((own, at) =>
    fact(
      `${threadName(evidence.threads[named[at]])}, by the first line that sets it apart, is${inPlace(own)}`,
      own.frame,
      { kind: 'thread', thread: named[at] },
    ),
  );
  const sentences = isCycle
    ? cycleSentences(causes, shown, isWrapped ? [] : distinct)
    : [orphanSentence(evidence, causes, alike)];
  if (behind.length > 0) {
    const noun = threadNoun(evidence.threads[behind[0].thread]);
    claims.push({ claim: 'behind', threads: threadsOf(behind), heads });
    sentences.push(`${plural(behind.length, `more ${noun} is`, `more ${noun}s are`)} stuck behind.`);
  }
  const verdict = isCycle ? `${heads.length === 1 ? 'is' : 'are'} deadlocked` : 'can never wake';
  const fate = first.isNative ? 'whose holder is gone' : 'that will never be released';
  const abandoned = `${heads.length === 1 ? 'waits' : 'wait'} for a lock ${fate}`;
  return {
    kind: 'deadlock',
    rule: 'deadlock',
    title: `${subjectPhrase(evidence, heads)} ${!isCycle && first.kind === 'lock' ? abandoned : verdict}.`,
    text: sentences.join(' '),
    evidence: [...causes, ...behind]
      .slice(0, MAX_FACTS)
      .map((wait) => waitFact(evidence, wait))
      .toSpliced(causes.length, 0, ...apart),
    remedy: isCycle
      ? cycleRemedy(causes)
      : first.isNative
        ? first.isOfC
          ? NATIVE_REMEDIES.orphan
          : ANY_ORPHAN
        : (ORPHAN_REMEDIES[first.kind] ?? GONE),
    bytes: null,
    ...lineOf(shown[0]),
    subject: { kind: 'thread', thread: first.thread },
    deadlock: first.deadlock,
    threads: threadsOf(waits),
    threadClaims: claims,
  };
}

export function findDeadlocks(evidence: Evidence, rules: RuntimeRules[] = []): Finding[] {
  const stuck = evidence.threadWaits.flatMap((wait, row): KindedWait[] => {
    if (wait.deadlock === null) return [];
    const thread = evidence.threads[wait.thread];
    if (threadRules(rules, thread)?.hasOwnVerdicts) return [];
    const isNative = Boolean(thread.lockWait?.native);
    const { kind, objects } = evidence.waits[row];
    const lockName = wait.lockName ?? (isNative ? byAddress(thread) : null);
    return [
      {
        ...wait,
        lockName,
        kind,
        lock: objects.at(0) ?? thread.lockWait?.lock.id,
        isNative,
        isJoin: isJoin(thread.lockWait),
        isOfC: activityOf(thread) === 'mutex' || activityOf(thread) === 'rwlock',
      },
    ];
  });
  const placeKey = placeKeys(evidence);
  const hasCycle = (waits: ThreadWait[]): boolean => waits.some(({ inCycle }) => inCycle);
  const deadlocks = [...Map.groupBy(stuck, ({ deadlock }) => deadlock).values()];
  // One mistake can strand thousands of threads, each on its own variable.
  const byCause = Map.groupBy(deadlocks, (waits) => {
    const { thread, kind } = waits.find(({ waitsFor }) => waitsFor.length === 0) ?? waits[0];
    return hasCycle(waits) || kind === 'lock' ? waits : placeKey(thread);
  });
  return [...byCause.values()]
    .map((same) => same.flat())
    .sort((a, b) => Number(hasCycle(b)) - Number(hasCycle(a)) || b.length - a.length)
    .map((waits) => describe(evidence, waits, placeKey));
}
