import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { wrap } from '../../../main/cli/print/wrap.ts';

test('wrapping keeps every word, fills each line and overruns only with a single word', async () => {
  const words = fc.array(fc.stringMatching(/^[a-z]{1,30}$/), { minLength: 1, maxLength: 60 });
  await fc.assert(
    fc.property(words, fc.integer({ min: 10, max: 100 }), (all, columns) => {
      const lines = [...wrap(['1. '], [all.join(' ')], columns)].map((line) => line.join(''));
      const parts = lines.map((line) => line.slice(3).split(' '));
      expect(parts.flat()).toEqual(all);
      for (const [at, line] of lines.entries()) {
        expect(line.slice(0, 3)).toBe(at === 0 ? '1. ' : '   ');
        if (parts[at].length > 1) expect(line.length).toBeLessThanOrEqual(columns);
        if (at > 0) expect(`${lines[at - 1]} ${parts[at][0]}`.length).toBeGreaterThan(columns);
      }
    }),
    { seed: 1 },
  );
});
