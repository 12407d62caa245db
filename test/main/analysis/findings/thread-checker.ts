// Verifies thread claims against the graph, in the slowest and plainest way.
import { expect } from 'vitest';
import type { Finding } from '../../../../shared/contract.ts';
import type { Evidence } from '../../../../main/analysis/findings/evidence.ts';

export interface World extends Omit<Evidence, 'threadWaits'> {
  threadObject: number[];
  /** Strong references. */
  targetsOf(object: number): number[];
  holdsIds(object: number): boolean;
  /** What a named field of a Java object refers to. */
  fieldOf?(object: number, name: string): number | undefined;
}

export function checkThreadClaims(world: World, findings: Finding[]) {
  const { threads, stacks, frames, threadObject, targetsOf } = world;
  const waitOf = (thread: number) => world.waits.find((wait) => wait.thread === threadObject[thread]);
  const all = [...threads.keys()].filter((thread) => threadObject[thread] !== 0);
  const threadObjects = new Set(threadObject);
  const reach = (starts: number[]) => {
    const seen = new Set(starts);
    for (const from of seen) for (const to of targetsOf(from)) if (!threadObjects.has(to)) seen.add(to);
    return seen;
  };
  const objectsOf = (some: number[]) => some.map((thread) => threadObject[thread]);
  const isWokenBy = (thread: number, reached: Set<number>) => {
    const { owners, onlyOwners, objects } = waitOf(thread);
    return (owners.length > 0 || onlyOwners ? owners : objects).some((object) => reached.has(object));
  };
  const dependsOn = (thread: number, other: number) => isWokenBy(thread, reach([threadObject[other]]));
  const canBeThrownTo = (thread: number, from: number[]) =>
    !waitOf(thread).isMasked &&
    [...reach(objectsOf(from))].some(
      (holder) => world.holdsIds(holder) && targetsOf(holder).includes(threadObject[thread]),
    );

  const live = all.filter((thread) => !waitOf(thread));
  for (let before = -1; before < live.length;) {
    before = live.length;
    const reached = reach([0, ...objectsOf(live)]);
    live.push(...all.filter((thread) => !live.includes(thread) && isWokenBy(thread, reached)));
  }
  const deadlocked = findings.flatMap((finding) => (finding.kind === 'deadlock' ? finding.threads : []));
  const notDeadlocked = all.filter((thread) => !deadlocked.includes(thread));
  const stackOf = (thread: number) => {
    const own: number[] = [];
    for (let entry = threads[thread].stack; entry >= 0; entry = stacks.parent[entry])
      for (let count = 0; count < stacks.repeat[entry]; count++) own.push(stacks.frame[entry]);
    return own;
  };

  for (const thread of deadlocked) expect(live).not.toContain(thread);
  for (const claim of findings.flatMap(({ threadClaims }) => threadClaims ?? [])) {
    const members = 'threads' in claim ? claim.threads : [claim.thread];
    expect(members.length).toBeGreaterThan(0);
    for (const thread of members) {
      const about = `${claim.claim} of thread ${thread}`;
      switch (claim.claim) {
        case 'cycle':
          expect(
            members.some((other) => dependsOn(thread, other)),
            about,
          ).toBe(true);
          break;
        case 'never-wake':
          expect(isWokenBy(thread, reach([0, ...objectsOf(notDeadlocked)])), about).toBe(false);
          expect(canBeThrownTo(thread, live), about).toBe(false);
          break;
        case 'only-exception':
          expect(live, about).not.toContain(thread);
          expect(canBeThrownTo(thread, notDeadlocked), about).toBe(true);
          break;
        case 'behind': {
          const ahead = new Set([thread]);
          for (const one of ahead)
            if (waitOf(one) && !claim.heads.includes(one))
              for (const other of [...claim.heads, ...members])
                if (!claim.heads.some((head) => ahead.has(head)) && dependsOn(one, other)) ahead.add(other);
          expect(
            claim.heads.some((head) => ahead.has(head)),
            about,
          ).toBe(true);
          break;
        }
        case 'one-object':
          expect(waitOf(thread).objects, about).toContain(claim.object);
          break;
        case 'one-lock':
          expect(threads[thread].lockWait.lock, about).toEqual(threads[members[0]].lockWait.lock);
          break;
        case 'one-queue':
          expect(reach([claim.queue]), about).toContain(waitOf(thread).objects[0]);
          break;
        case 'on-monitor':
          expect(threads[thread].state, about).toBe('BLOCKED');
          break;
        case 'all-inside': {
          const classOf = (frame: number) => frames[frame].function?.replace(/\.[^.]*$/, '');
          const own = classOf(stackOf(thread)[0]);
          for (const other of all.filter((one) => !members.includes(one)))
            expect(stackOf(other).map(classOf), about).not.toContain(own);
          break;
        }
        case 'in-call':
          expect(
            stackOf(thread).map((frame) => frames[frame].name),
            about,
          ).toContain(frames[claim.frame].name);
          break;
        case 'queued-request':
          expect(reach([claim.records[members.indexOf(thread)]]), about).toContain(waitOf(thread).objects[0]);
          expect(new Set(claim.records).size, about).toBe(members.length);
          break;
        case 'whole-pool': {
          const { fieldOf } = world;
          const workers = [...reach([fieldOf(claim.pool, 'workers')])].filter(
            (one) => fieldOf(one, 'this$0') === claim.pool,
          );
          expect(new Set(workers.flatMap((one) => fieldOf(one, 'thread') ?? [])), about).toEqual(
            new Set(objectsOf(members)),
          );
          expect(
            stackOf(thread)
              .map((frame) => frames[frame].name)
              .join(),
            about,
          ).toMatch(/(?:Future|Task)\.(?:get|join)\b/);
          const queue = fieldOf(claim.pool, 'workQueue');
          const tasks = fieldOf(queue, 'items') ? targetsOf(fieldOf(queue, 'items')) : [];
          for (let node = fieldOf(queue, 'head'); node; node = fieldOf(node, 'next'))
            if (fieldOf(node, 'item')) tasks.push(fieldOf(node, 'item'));
          expect(tasks, about).not.toHaveLength(0);
          const blocker = fieldOf(threadObject[thread], 'parkBlocker');
          const isAwaited = (task: number) =>
            task === blocker || (fieldOf(task, 'dep') && fieldOf(fieldOf(task, 'dep'), 'stack') === blocker);
          if (claim.awaitsOwnQueue) expect(tasks.some(isAwaited), about).toBe(true);
          break;
        }
        case 'placed': {
          const stack = stackOf(thread);
          expect(stack, about).toContain(claim.frame);
          expect(threads[thread].stateText, about).toBe(threads[members[0]].stateText);
          const within = stack.slice(0, stack.indexOf(claim.frame)).map((frame) => frames[frame].category);
          if (claim.role === 'handler') expect(frames[claim.frame].handler, about).toBeTruthy();
          else if (claim.role !== 'nearest')
            expect(
              within.filter((one) => one !== 'runtime'),
              about,
            ).toEqual([]);
          break;
        }
        case 'crashed': {
          const stack = stackOf(thread);
          const way = stack.slice(0, stack.indexOf(claim.frame) + 1).map((frame) => frames[frame]);
          expect(threads[thread].crashed, about).toBe(true);
          expect(claim.isGuess, about).toBe(
            way.some(({ method }) => method === 'scan') ||
              (threads[thread].end === 'missing-module' &&
                way.some(({ method }) => method === 'frame-pointer')) ||
              !!way.at(-1)?.approximate,
          );
          break;
        }
        case 'deep':
          expect(stackOf(thread).length, about).toBe(claim.depth);
          expect(stackOf(thread).filter((frame) => frame === claim.frame).length, about).toBe(claim.count);
      }
    }
  }
}
