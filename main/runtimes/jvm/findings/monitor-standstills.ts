// A heap dump does not say who holds a monitor. But the holder is usually inside the monitor's class, so where every
// thread inside some classes waits for a monitor there, they may well wait for each other.
import type { Finding } from '../../../../shared/contract.ts';
import { plural } from '../../../../shared/text/format.ts';
import { code } from '../../../../shared/text/names.ts';
import { type Evidence, fact, framesOf, listed } from '../../../analysis/findings/evidence.ts';
import {
  inFrame,
  lineOf,
  placed,
  placeKeys,
  subjectPhrase,
  threadFact,
  threadPlace,
} from '../../../analysis/findings/thread-places.ts';
import type { FrameRecord } from '../../../models/stacks.ts';
import { classOf, isOnMonitor } from './wait-calls.ts';

const MAX_PLACES = 4;

interface Blocked {
  thread: number;
  /** Where it waits. */
  top: FrameRecord;
  /** The nearest call in another of the classes. */
  caller: FrameRecord | undefined;
}

function describe(evidence: Evidence, members: Blocked[]): Finding {
  const placeKey = placeKeys(evidence);
  const groups = [
    ...Map.groupBy(members, ({ thread, caller }) => `${placeKey(thread)} ${caller?.name}`).values(),
  ]
    // Those that came through another class can hold its monitor, and a crowd is more likely the queue.
    .sort(([a], [b]) => Number(!a.caller) - Number(!b.caller))
    .slice(0, MAX_PLACES);
  const threads = members.map(({ thread }) => thread);
  const classes = [...new Set(members.map(({ top }) => code(classOf(top.name))))];
  const [[first]] = groups;
  return {
    kind: 'contention',
    rule: 'stuck-threads',
    title: `${subjectPhrase(evidence, threads)} may be deadlocked on monitors.`,
    text: `Every thread inside ${listed(classes)} waits for a monitor there. That they wait for each other is a guess: a heap dump does not say who holds a monitor.`,
    evidence: groups.flatMap(([{ thread, caller }, ...rest]) => [
      threadFact(evidence, thread, '', rest.length > 0 ? `, like ${plural(rest.length, 'other')}` : ''),
      ...(caller
        ? [fact(`It came there by a call${inFrame(caller)}`, caller, { kind: 'thread', thread })]
        : []),
    ]),
    remedy:
      '`jcmd PID Thread.print -l` names the holders of monitors. If it shows a cycle, enter the monitors in one fixed order, or leave one before calling code that enters another.',
    bytes: null,
    ...lineOf(threadPlace(evidence, first.thread)),
    subject: { kind: 'thread', thread: first.thread },
    deadlock: null,
    threads,
    threadClaims: [
      { claim: 'on-monitor', threads },
      { claim: 'all-inside', threads },
      ...groups.flatMap(([{ thread }]) => placed(evidence, [thread], threadPlace(evidence, thread))),
    ],
  };
}

export function findMonitorStandstills(evidence: Evidence, explained: Set<number>): Finding[] {
  const tops = new Map<number, FrameRecord>();
  evidence.threads.forEach((record, thread) => {
    const top = isOnMonitor(record) && !record.lockWait ? framesOf(evidence, thread).next().value : undefined;
    if (top && top.category !== 'runtime' && !explained.has(thread)) tops.set(thread, top);
  });
  if (tops.size < 2) return [];
  const wanted = new Set(Array.from(tops.values(), (top) => classOf(top.function)));
  const callsOf = (thread: number): FrameRecord[] =>
    [...framesOf(evidence, thread)].filter((frame) => wanted.has(classOf(frame.function)));
  const visits = [...evidence.threads.keys()].flatMap((thread) =>
    callsOf(thread).map((frame) => ({ thread, name: classOf(frame.function) })),
  );
  const inside = Map.groupBy(visits, ({ name }) => name);
  const seen = new Set<number>();
  return [...tops.keys()].flatMap((start) => {
    if (seen.has(start)) return [];
    const [members, classes] = [new Set([start]), new Set<string>()];
    for (const thread of members)
      for (const name of callsOf(thread).map((frame) => classOf(frame.function))) {
        if (!classes.has(name)) for (const visit of inside.get(name) ?? []) members.add(visit.thread);
        classes.add(name);
      }
    for (const thread of members) seen.add(thread);
    const blocked = [...members].flatMap((thread): Blocked[] => {
      const top = tops.get(thread);
      const isOther = (frame: FrameRecord): boolean =>
        classOf(frame.function) !== classOf(top?.function ?? null);
      return top ? [{ thread, top, caller: callsOf(thread).find(isOther) }] : [];
    });
    return blocked.length > 1 && blocked.length === members.size ? [describe(evidence, blocked)] : [];
  });
}
