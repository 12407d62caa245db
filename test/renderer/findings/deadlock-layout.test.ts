import { expect, test } from 'vitest';
import { layOutDeadlock } from '../../../renderer/findings/deadlock-layout.ts';

function layOut(threadCount: number, arrows: [from: number, object: number, to: number | null][]) {
  const deadlock: any = {
    threadCount,
    threads: Array.from({ length: threadCount }, (_, thread) => ({ thread, id: thread, place: null })),
    arrows: arrows.map(([from, object, to]) => ({ from, object: { object, name: `lock ${object}` }, to })),
  };
  const picture = layOutDeadlock(deadlock);
  return { ...picture, arrows: picture.arrows.map(({ from, to }) => `${from.title} > ${to.title}`) };
}

test('draws a lock once, however many wait for it', () => {
  expect(
    layOut(3, [
      [0, 7, 1],
      [1, 8, 0],
      [2, 7, 1],
    ]).arrows,
  ).toEqual([
    'Thread 0 > lock 7',
    'lock 7 > Thread 1',
    'Thread 1 > lock 8',
    'lock 8 > Thread 0',
    'Thread 2 > lock 7',
  ]);
});

test('counts the threads that it leaves out, and draws no arrow to them', () => {
  const { arrows, leftOut } = layOut(9, [
    [0, 7, 8],
    [8, 8, 0],
  ]);
  expect([arrows, leftOut]).toEqual([['Thread 0 > lock 7'], 3]);
});

test('draws a lock that is in no heap by its variable, and a join as one arrow', () => {
  const deadlock: any = {
    threadCount: 2,
    threads: [0, 1].map((thread) => ({ thread, id: thread, place: null })),
    arrows: [
      { from: 0, object: null, lock: { name: 'join', id: null }, to: 1 },
      { from: 1, object: null, lock: { name: 'mutex', id: '0x10' }, lockName: { short: 'guard' }, to: 0 },
    ],
  };
  expect(layOutDeadlock(deadlock).arrows.map(({ from, to }) => `${from.title} > ${to.title}`)).toEqual([
    'Thread 0 > Thread 1',
    'Thread 1 > guard',
    'guard > Thread 0',
  ]);
});
