import { chosenTree, graphOf, weightedStacks } from './graph.ts';
import type { ExportJob } from './job.ts';
import { writeText } from './text-file.ts';

/** The format has no escapes, so a name must not hold what ends a frame or a line. */
const frameText = (name: string): string =>
  name
    .replaceAll(';', ':')
    .replace(/[\p{Cc}\p{Zl}\p{Zp}]/gu, ' ')
    .trim() || '?';

export function writeFolded(job: ExportJob): void {
  const stacks = weightedStacks(graphOf(job.outgoing.queries, chosenTree(job)));
  writeText(
    job.path,
    stacks.map(
      ({ stack, weight }) => `${stack.map(({ name }) => frameText(name)).join(';')} ${Math.round(weight)}\n`,
    ),
  );
}
