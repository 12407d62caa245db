import type { TraceQueries, TreeRef } from '../../../shared/contract.ts';
import { threadName } from '../../../shared/text/threads.ts';
import { Interner } from '../../models/interning.ts';
import { graphOf, plainTree, weightedStacks } from './graph.ts';
import type { ExportJob } from './job.ts';
import { writeText } from './text-file.ts';

/** With more, speedscope's list of profiles is no use, so they stay merged. */
const MAX_THREADS = 100;

interface Frame {
  name: string;
  file?: string;
  line?: number;
}

/** speedscope has no threads, only a profile for each. */
function partsOf(queries: TraceQueries, tree: TreeRef): { tree: TreeRef; name?: string }[] {
  if (tree.kind !== 'samples' || tree.threads) return [{ tree }];
  const { threads } = queries.profiles()[tree.profile];
  if (threads.length < 2 || threads.length > MAX_THREADS) return [{ tree }];
  return threads.map((thread) => ({ tree: { ...tree, threads: [thread.thread] }, name: threadName(thread) }));
}

function* speedscopeText(queries: TraceQueries, whole: TreeRef): Generator<string> {
  const frames = new Interner<string, Frame>();
  const head = {
    $schema: 'https://www.speedscope.app/file-format-schema.json',
    exporter: 'Stillframe',
    name: queries.info().file,
  };
  yield `${JSON.stringify(head).slice(0, -1)},"profiles":[`;
  for (const [index, { tree, name }] of partsOf(queries, whole).entries()) {
    const graph = graphOf(queries, tree);
    const unit = graph.unit === 'count' ? 'none' : graph.unit;
    const profile = {
      type: 'sampled',
      name: name ?? graph.title,
      unit,
      startValue: 0,
      endValue: graph.boxes[0].total,
    };
    yield `${index > 0 ? ',' : ''}${JSON.stringify(profile).slice(0, -1)},"samples":[`;
    const weights: number[] = [];
    for (const { stack, weight } of weightedStacks(graph)) {
      const numbers = stack.map(({ id, name, location }) =>
        frames.intern(id, () => ({ name, file: location?.file, line: location?.line })),
      );
      yield `${weights.length > 0 ? ',' : ''}[${numbers.join(',')}]`;
      weights.push(weight);
    }
    yield `],"weights":${JSON.stringify(weights)}}`;
  }
  yield `],"shared":${JSON.stringify({ frames: frames.values })}}\n`;
}

export function writeSpeedscope(job: ExportJob): void {
  writeText(job.path, speedscopeText(job.redacted.queries, plainTree(job)));
}
