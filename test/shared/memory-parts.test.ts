import { expect, test } from 'vitest';
import type { MemoryRow, ProcessMemory } from '../../shared/contract.ts';
import { memoryChangeText, memoryText } from '../../shared/text/memory-parts.ts';

const MB = 1e6;

function memory(live: number, free: number, isComplete = true): ProcessMemory {
  const rows: MemoryRow[] = [
    { kind: 'live', role: 'live', name: 'Live', bytes: live * MB, resident: null },
    { kind: 'spare', role: 'free-blocks', name: 'Free', bytes: free * MB, resident: 0 },
  ];
  return {
    bytes: (live + free) * MB,
    resident: live * MB,
    isComplete,
    rows: rows.filter(({ bytes }) => bytes > 0),
  };
}

test('the first sentence passes over a larger part that was not resident', () => {
  expect(memoryText(memory(20, 80))).toBe(
    'Of the process’s 100 MB (about 20 MB resident), 20% is live objects.',
  );
});

test('the first sentence counts all the parts that its words describe', () => {
  const rows: MemoryRow[] = [
    { kind: 'live', role: 'live', name: 'Live', bytes: 10 * MB, resident: null },
    { kind: 'spare', role: 'spare', name: 'Free slots', bytes: 20 * MB, resident: null },
    { kind: 'spare', role: 'spare', name: 'Free spans', bytes: 15 * MB, resident: 15 * MB },
    { kind: 'spare', role: 'released', name: 'Released', bytes: 55 * MB, resident: 0 },
  ];
  expect(memoryText({ bytes: 100 * MB, resident: 45 * MB, isComplete: true, rows })).toMatch(
    /35% is free space that the collector has not released/,
  );
});

test('a dump with holes is not said to have all of the process', () => {
  expect(memoryText(memory(20, 80, false))).toMatch(/^Of the 100 MB that could be accounted for/);
  expect(memoryChangeText([memory(20, 80, false), memory(20, 80)])).toMatch(/^The memory that could be/);
});

test.each([
  [[memory(10, 0), memory(20, 30)], /“Free” grew most: by 30 MB\.$/],
  [[memory(10, 90), memory(20, 0)], /from 100 MB to 20 MB.*“Live” grew most: by 10 MB\.$/],
  [[memory(10, 0), memory(20, 0), memory(30, 0)], /by 20 MB\. It grew at every step\.$/],
  [[memory(10, 0), memory(50, 0), memory(30, 0)], /by 20 MB\.$/],
  [[memory(10, 5), memory(50, 0), memory(10, 0)], /No part is larger than it was at first\.$/],
])('a comparison names the part that grew: %#', (memories, sentence) => {
  expect(memoryChangeText(memories)).toMatch(sentence);
});
