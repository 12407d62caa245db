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
