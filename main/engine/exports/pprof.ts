import { writeFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { Profile, StringTable } from 'pprof-format';
import type { FlameBox } from '../../../shared/contract.ts';
import { Interner } from '../../models/interning.ts';
import { graphOf, plainTree, weightedStacks } from './graph.ts';
import type { ExportJob } from './job.ts';

export function writePprof(job: ExportJob): void {
  const graph = graphOf(job.redacted.queries, plainTree(job));
  const stringTable = new StringTable();
  const items = new Interner<string, FlameBox>();
  // Ids count from 1, and a stack starts with its innermost frame.
  const sample = Array.from(weightedStacks(graph), ({ stack, weight }) => ({
    locationId: stack.map((box) => items.intern(box.id, () => box) + 1).reverse(),
    value: [Math.round(weight)],
  }));
  const profile = new Profile({
    sampleType: [{ type: stringTable.dedup(graph.title), unit: stringTable.dedup(graph.unit) }],
    sample,
    location: items.values.map(({ location }, at) => ({
      id: at + 1,
      line: [{ functionId: at + 1, line: location?.line ?? 0 }],
    })),
    function: items.values.map(({ name, fullName, location }, at) => ({
      id: at + 1,
      name: stringTable.dedup(name),
      systemName: stringTable.dedup(fullName),
      filename: stringTable.dedup(location?.file ?? ''),
    })),
    stringTable,
  });
  writeFileSync(job.path, gzipSync(profile.encode()));
}
