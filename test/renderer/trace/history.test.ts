import { expect, test } from 'vitest';
import { stepped, visit } from '../../../renderer/trace/history.ts';

test('stops at both ends, and a visit drops what lay ahead', () => {
  const both = visit(visit(undefined, 'a'), 'b');
  const back = stepped(both, -1)!;
  expect([stepped(both, 1), stepped(back, -1)]).toEqual([null, null]);
  expect(visit(back, 'c')).toEqual({ items: ['a', 'c'], at: 1 });
});
