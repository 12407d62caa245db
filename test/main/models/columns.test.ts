import { expect, test } from 'vitest';
import { newColumn, recycling, release, unclearedColumn } from '../../../main/models/columns.ts';

const SMALL = 2 ** 20;
const LARGE = 4 * SMALL;

test('a large column is reused however many smaller ones were released before it', () =>
  recycling(() => {
    release(...Array.from({ length: 20 }, () => new Int32Array(SMALL)));
    const old = new Int32Array(LARGE).fill(7);
    release(old);
    const reused = unclearedColumn(LARGE);
    expect([old.length, reused.length, reused[LARGE - 1]]).toEqual([0, LARGE, 7]);
    release(reused);
    expect(newColumn(LARGE).includes(7)).toBe(false);
  }));
