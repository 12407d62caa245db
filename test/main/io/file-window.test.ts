import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { FileWindow } from '../../../main/io/file-window.ts';

test('a loaded range has the bytes of the file, wherever the window was', async () => {
  const anyRanges = fc.array(fc.tuple(fc.nat(120), fc.nat(40), fc.boolean()));
  const file = Buffer.from(Array.from({ length: 100 }, (_, at) => at + 1));
  const isSame = fc.property(anyRanges, (ranges) => {
    const window = new FileWindow(
      { size: file.length, readInto: (to, at) => to.set(file.subarray(at, at + to.length)) },
      16,
    );
    for (const [offset, length, isExact] of ranges) {
      if (isExact) window.move(offset, length);
      const at = window.load(offset, length);
      expect(at + length).toBeLessThanOrEqual(window.bytes.length);
      const shown = window.bytes.subarray(at, Math.min(at + length, window.filled));
      expect([...shown]).toEqual([...file.subarray(offset, offset + length)]);
    }
  });
  await fc.assert(isSame, { seed: 1 });
});
