import { collapsedLine } from '../../formats/collapsed/syntax.ts';
import { graphOf, plainTree, weightedStacks } from './graph.ts';
import type { ExportJob } from './job.ts';
import { writeText } from './text-file.ts';

export function writeFolded(job: ExportJob): void {
  const stacks = weightedStacks(graphOf(job.redacted.queries, plainTree(job)));
  writeText(
    job.path,
    stacks.map(({ stack, weight }) =>
      collapsedLine(
        stack.map(({ name }) => name),
        weight,
      ),
    ),
  );
}
