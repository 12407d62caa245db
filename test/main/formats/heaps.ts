// Questions that the tests of every heap format ask.
import { expect, onTestFinished } from 'vitest';
import { ingest } from '../../../main/engine/ingest.ts';
import { openTrace } from '../../../main/engine/engine.ts';
import type { Stage } from '../../../shared/input/ingest.ts';
import { scratch } from '../../fixtures/unpacked.ts';
import { ALL } from '../engine/traces.ts';

/** Analyses a file with this content, under a name that says nothing. */
export async function analysedBytes(
  bytes: Uint8Array | string,
  { through, dump }: { through?: Stage; dump?: number } = {},
) {
  const file = scratch().write('dump', bytes);
  const trace = await openTrace(await ingest({ file, dump }, { through }), () => ({
    folders: [],
    mappings: [],
    choices: {},
  }));
  onTestFinished(() => trace.close());
  return trace;
}

export function onlyObject(trace, type: string) {
  const objects = trace.findTypes(type).flatMap(({ subject }) => trace.objects({ ...ALL, subject }).rows);
  expect(objects).toHaveLength(1);
  return objects[0];
}

export const pathTo = (trace, type: string, weak = false) =>
  trace.path({ object: onlyObject(trace, type).object, fold: false, weak });

/** By name: count, own bytes and retained bytes. */
export const censusOf = (trace) =>
  Object.fromEntries(
    trace
      .census({ ...ALL, by: 'type', sort: 'name' })
      .rows.map(({ fullName, count, bytes, retained }) => [fullName, [count, bytes, retained]]),
  );

export const warningsOf = (trace) =>
  trace
    .info()
    .warnings.map(({ message }) => message)
    .join('\n');
