// Goroutines that nothing can wake. That is proved by who reaches what they wait for, since no lock has an owner.
import type { Finding, ThreadClaim } from '../../../../shared/contract.ts';
import { plural } from '../../../../shared/text/format.ts';
import { at, type Evidence } from '../../../analysis/findings/evidence.ts';
import {
  inPlace,
  lineOf,
  MAX_NAMED,
  placed,
  placeKeys,
  subjectPhrase,
  threadFact,
  threadPlace,
} from '../../../analysis/findings/thread-places.ts';
import type { ThreadWait } from '../../../models/results.ts';
import { stateText, UNKNOWN_STATE } from '../words.ts';
import { findLongWaits } from './long-waits.ts';
import { awaitedLocks, goStatement, isAnyRunning, isOnMutex, origin, waitedText } from './places.ts';
import { findHeldBackReaders } from './read-locks.ts';
import { findRelocks } from './relocks.ts';

const IN_GROUP = stateText('sync.WaitGroup.Wait');
const LOCK_ORDER = 'Take the mutexes in one fixed order, and release each before waiting for anything else.';
const NIL_REMEDY = 'Make the channel before it is used: a nil channel blocks for ever.';
/** By what the goroutine is doing: what is out of reach, and what to do. */
const ADVICE: Record<string, [awaited: string | null, remedy: string] | undefined> = {
  [stateText('chan send')]: [
    'the channel',
    'The receiver has gone, as after a timeout or an early return. Give the channel room for every send, or send in a `select` that also waits for `ctx.Done()`.',
  ],
  [stateText('chan receive')]: [
    'the channel',
    'Unless it is meant to block for ever, close the channel on every way out of the sender (`defer close`). If it is a context’s, call its `cancel`.',
  ],
  [stateText('select')]: [
    'any of the channels',
    'Call the `cancel`, `Stop` or `Close` that ends it on every way out, with `defer`.',
  ],
  [IN_GROUP]: ['the WaitGroup', 'Match every `Add` with a `defer wg.Done()`.'],
  [stateText('sync.Cond.Wait')]: [
    'the Cond',
    'Call `Broadcast` when the work ends, and have the waiter check for that.',
  ],
  [stateText('select (no cases)')]: [
    null,
    'An empty `select` blocks for ever. Wait for something that ends.',
  ],
  [stateText(UNKNOWN_STATE)]: [
    'what is awaited',
    'End that wait on every way out of the code that should end it, with `defer`.',
  ],
  [stateText('chan send (nil chan)')]: [null, NIL_REMEDY],
  [stateText('chan receive (nil chan)')]: [null, NIL_REMEDY],
};
const MUTEX_ADVICE = [
  'the mutex',
  'Unlock it on every way out, with `defer`. A mutex is not re-entrant, so check too that the goroutine does not hold it itself.',
] as const;

const threadsOf = (waits: ThreadWait[]): number[] => waits.map(({ thread }) => thread);

const oneOfEachStack = (evidence: Evidence, threads: number[]): number[] =>
  Array.from(Map.groupBy(threads, (thread) => evidence.threads[thread].stack).values(), ([thread]) => thread);

const facts = (evidence: Evidence, threads: number[], before = ''): Finding['evidence'] =>
  oneOfEachStack(evidence, threads)
    .slice(0, MAX_NAMED)
    .map((thread) => threadFact(evidence, thread, before));

function placesOf(evidence: Evidence, threads: number[]): string {
  const texts = new Set(
    oneOfEachStack(evidence, threads).map(
      (thread) => evidence.threads[thread].stateText + inPlace(threadPlace(evidence, thread)),
    ),
  );
  return [...[...texts].slice(0, MAX_NAMED), ...(texts.size > MAX_NAMED ? ['and elsewhere'] : [])].join('; ');
}

/** `heads` wait for nobody or for each other, and the others for them. */
function describe(evidence: Evidence, heads: ThreadWait[], others: ThreadWait[]): Finding {
  const [threads, behind] = [threadsOf(heads), threadsOf(others)];
  const [{ thread: first, deadlock }] = heads;
  const place = threadPlace(evidence, first);
  const started = origin(evidence, threads);
  const isOne = threads.length === 1;
  const claims: ThreadClaim[] = [{ claim: 'never-wake', threads }, ...placed(evidence, [first], place)];
  if (behind.length > 0) claims.push({ claim: 'behind', threads: behind, heads: threads });
  const queue =
    behind.length > 0 &&
    `${plural(behind.length, 'more goroutine is', 'more goroutines are')} stuck behind ${isOne ? 'it' : 'them'}.`;
  const common = {
    evidence: [...facts(evidence, threads), ...started.facts, ...facts(evidence, behind, 'Behind: ')],
    bytes: null,
    ...lineOf(place),
    subject: { kind: 'thread', thread: first } as const,
    threads: [...threads, ...behind],
    threadClaims: claims,
  };
  const sentences = (...all: (string | false)[]): string => all.filter(Boolean).join(' ');
  if (isMutexCycle(evidence, heads))
    return {
      ...common,
      kind: 'deadlock',
      rule: 'deadlock',
      title: `${subjectPhrase(evidence, threads)} are deadlocked.`,
      text: sentences(
        `They are ${placesOf(evidence, threads)}. Nothing that can run reaches what they wait for, though they reach each other’s.`,
        'A mutex does not record its holder, so which of them holds which is not known.',
        queue,
      ),
      remedy: LOCK_ORDER,
      deadlock,
    };
  const { stateText: doing } = evidence.threads[first];
  const [awaited, remedy] = ADVICE[doing] ?? MUTEX_ADVICE;
  // The program as a whole has stopped, or a lock has.
  const isHang = common.threads.some((one) => evidence.threads[one].id === '1' || isOnMutex(evidence, one));
  return {
    ...common,
    kind: isHang ? 'deadlock' : 'leak',
    rule: isHang ? 'deadlock' : 'stuck-threads',
    title: isHang
      ? `${subjectPhrase(evidence, threads)} can never wake.`
      : `${plural(threads.length, 'goroutine has', 'goroutines have')} leaked: nothing can wake ${isOne ? 'it' : 'them'}.`,
    text: sentences(
      `${isOne ? 'It is' : 'They are'} ${doing}${inPlace(place)}${awaited ? `, and nothing that can run reaches ${awaited}` : ''}.`,
      started.text,
      queue,
    ),
    remedy,
    deadlock: isHang ? deadlock : null,
  };
}

const isMutexCycle = (evidence: Evidence, waits: ThreadWait[]): boolean =>
  waits.some(({ thread, inCycle }) => inCycle && isOnMutex(evidence, thread));

function findStuck(evidence: Evidence): Finding[] {
  const stuck = evidence.threadWaits.filter(
    ({ thread, deadlock }) => deadlock !== null && evidence.threads[thread].kind === 'goroutine',
  );
  const placeKey = placeKeys(evidence);
  const keys = new Map<number, string>();
  const keyOf = ({ thread }: ThreadWait): string => {
    const { stack, state } = evidence.threads[thread];
    if (!keys.has(stack)) {
      const statement = goStatement(evidence, thread);
      keys.set(stack, `${placeKey(thread)} ${statement?.address ?? at(statement?.location ?? null)}`);
    }
    return `${keys.get(stack)} ${state}`;
  };
  // One mistake can strand thousands, each on a channel of its own.
  const parts = [...Map.groupBy(stuck, ({ deadlock }) => deadlock).values()].flatMap((waits) => {
    const causes = waits.filter(({ inCycle, waitsFor }) => inCycle || waitsFor.length === 0);
    // Whoever waits for a group, to close its channel afterwards, is held up by the group's members.
    const members = causes.filter(({ thread }) => evidence.threads[thread].stateText !== IN_GROUP);
    const heads =
      [isMutexCycle(evidence, causes) ? causes : members, causes].find(({ length }) => length > 0) ?? waits;
    const isHead = new Set(heads);
    const behind = waits.filter((wait) => !isHead.has(wait));
    if (isMutexCycle(evidence, heads))
      return { key: [...new Set(heads.map(keyOf))].sort().join() + ' cycle', heads, behind };
    const groups = [...Map.groupBy(heads, keyOf)];
    return groups.map(([key, same]) => {
      const own = new Set(threadsOf(same));
      const isBehind = ({ waitsFor }: ThreadWait): boolean =>
        groups.length === 1 || waitsFor.some((other) => own.has(other));
      return { key, heads: same, behind: behind.filter(isBehind) };
    });
  });
  return [...Map.groupBy(parts, ({ key }) => key).values()]
    .map((same) =>
      describe(
        evidence,
        same.flatMap(({ heads }) => heads),
        same.flatMap(({ behind }) => behind),
      ),
    )
    .sort((a, b) => (b.threads?.length ?? 0) - (a.threads?.length ?? 0));
}

/** Mutexes that a global or a sleeping goroutine reaches could be unlocked, so this proves nothing. */
function findStandstill(evidence: Evidence): Finding[] {
  const { threads, threadWaits } = evidence;
  const stuck = new Set(threadsOf(threadWaits.filter(({ deadlock }) => deadlock !== null)));
  const members = [...threads.keys()].filter((thread) => isOnMutex(evidence, thread) && !stuck.has(thread));
  const awaited = awaitedLocks(evidence);
  const oneOfEach = [
    ...Map.groupBy(
      members.filter((thread) => awaited.has(thread)),
      (thread) => awaited.get(thread),
    ).values(),
  ].map(([thread]) => thread);
  if (isAnyRunning(evidence) || oneOfEach.length < 2) return [];
  const place = threadPlace(evidence, oneOfEach[0]);
  return [
    {
      kind: 'contention',
      rule: 'stuck-threads',
      title: `${plural(members.length, 'goroutine')} wait for ${plural(oneOfEach.length, 'different mutex', 'different mutexes')}, while none is running.`,
      text: `They are ${placesOf(evidence, [...oneOfEach, ...members])}. That may be a deadlock from the order of locking, or the holders may be waiting for something slow: a mutex does not record its holder. ${waitedText(evidence, members) ?? ''}`.trim(),
      evidence: [...new Set([...oneOfEach, ...oneOfEachStack(evidence, members)])]
        .slice(0, MAX_NAMED)
        .map((thread) => threadFact(evidence, thread)),
      remedy: `Take a second dump. If the same goroutines still wait, see what each locked before that line. ${LOCK_ORDER}`,
      bytes: null,
      ...lineOf(place),
      subject: { kind: 'thread', thread: oneOfEach[0] },
      deadlock: null,
      threads: members,
      threadClaims: placed(evidence, [oneOfEach[0]], place),
    },
  ];
}

export function findStalls(evidence: Evidence): Finding[] {
  const found = [...findStuck(evidence), ...findStandstill(evidence)];
  for (const find of [findHeldBackReaders, findRelocks, findLongWaits])
    found.push(...find(evidence, new Set(found.flatMap(({ threads }) => threads ?? []))));
  return found;
}
