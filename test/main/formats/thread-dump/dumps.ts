import { formatOf } from '../../../../main/formats/formats.ts';
import { BufferSource } from '../../../../main/io/byte-sources.ts';
import { scratch, unpacked } from '../../../fixtures/unpacked.ts';
import { ALL, analysed } from '../../engine/traces.ts';
import { importers } from '../importers.ts';

export const textOf = (name: string) => unpacked(`thread-dumps/${name}`).toString();

export function read(text: string, dump?: number) {
  const file = new BufferSource(Buffer.from(text));
  const snapshot = importers[formatOf(file).id].open({ file, request: { dump } });
  const model = snapshot.readThreads(() => {});
  return { ...model, warnings: [...snapshot.describe().warnings, ...model.warnings] };
}

export async function opened(text: string) {
  const trace = await analysed({ file: scratch().write('dump', text) });
  const threads = trace.threads(ALL).rows;
  const named = (name: string) => threads.find(({ id, label }) => label === name || id === name);
  return {
    trace,
    threads,
    named,
    titles: trace.findings().map(({ title }) => title),
    warnings: trace
      .info()
      .warnings.map(({ message }) => message)
      .join('\n'),
    verdict: (name: string) => trace.isDeadlocked(named(name).thread),
    holderFor: (name: string) => trace.wait(named(name).thread)?.waitsFor[0]?.label ?? null,
    framesOf: (name: string) => trace.frames({ ...ALL, thread: named(name).thread }).rows,
  };
}
