import { onTestFinished } from 'vitest';
import { scratch } from '../../../fixtures/unpacked.ts';
import { ALL, analysed } from '../../engine/traces.ts';

export async function opened(file: string, exe?: string) {
  const trace = await analysed({ file, exe });
  onTestFinished(() => trace.close());
  return trace;
}

export const openedBytes = (bytes: Uint8Array | string) => opened(scratch().write('input', bytes));

export const warningsOf = (trace): string[] => trace.info().warnings.map(({ message }) => message);
export const bandsOf = (trace) => trace.bands({ ...ALL, sort: 'peak' }).rows;
export const wholeRun = (trace, width = 10_000) => ({ start: 0, end: trace.timeline().duration, width });

/** Each census as its bands' bytes, by `id`. */
export function censusesOf(trace): Record<string, number>[] {
  const bands = bandsOf(trace);
  return Array.from(trace.heapPoints(wholeRun(trace)).time, (time) => {
    const { rows } = trace.bands({ ...ALL, sort: 'peak', range: { start: time, end: time } });
    return Object.fromEntries(
      rows.map(({ band, peak }) => [bands.find((own) => own.band === band).id, peak]),
    );
  });
}

/** Self weight by full name. */
export function selfWeights(trace, name: string): Record<string, number> {
  const { profile } = trace.profiles().find((own) => own.name === name);
  const weights = {};
  for (const { fullName, self } of trace.top({ ...ALL, profile, sort: 'self' }).rows)
    if (self > 0) weights[fullName] = (weights[fullName] ?? 0) + self;
  return weights;
}
