// The course that every command on a trace takes: analyse as far as it needs, ask, print.
import type { Command } from 'commander';
import { resolve } from 'node:path';
import type { TraceInfo, TraceQueries } from '../../shared/contract.ts';
import { baseName } from '../../shared/format.ts';
import type { OpenRequest, Stage } from '../../shared/ingest.ts';
import type { SourceLocation, SourceLookup } from '../../shared/source.ts';
import { defaultSourceFolders } from '../engine/source/access.ts';
import { fail, problemText } from './failure.ts';
import { type TraceOptions, addTraceOptions } from './options.ts';
import { printJson, printLines, say } from './print/output.ts';
import { ProgressLine } from './print/progress.ts';
import { type Line, bold, dim, yellow } from './print/text.ts';

/** An answer in both forms. Long lists are iterators, so that rows are fetched only as they are written. */
export interface Answer {
  json(): object;
  text(): Iterable<Line>;
}

type Ask<Options> = (trace: TraceQueries, options: Options) => Answer;

/** Completes `command` with FILE, the common options and its action. */
export function answerWith<Options>(command: Command, stage: Stage, ask: Ask<Options>): void {
  addTraceOptions(command)
    .argument('<FILE>', 'a core dump, plain or compressed')
    .action(async (file: string) => {
      try {
        await run(file, stage, command.optsWithGlobals<Options & TraceOptions>(), ask);
      } catch (error) {
        fail(file, error);
      }
    });
}

async function run<Options>(
  file: string,
  through: Stage,
  options: Options & TraceOptions,
  ask: Ask<Options>,
): Promise<void> {
  // Loaded only now, so that help and wrong calls are answered at once.
  const [{ ingest }, { openTrace }] = await Promise.all([
    import('../engine/ingest.ts'),
    import('../engine/engine.ts'),
  ]);
  const { exe, sysroot, debugDir: debugDirs, source = [], map: mappings = [] } = options;
  const request: OpenRequest = { file: resolve(file), exe, sysroot, debugDirs };
  const progress = new ProgressLine();
  const tracePath = await ingest(request, { through, onProgress: (now) => progress.show(now) }).finally(() =>
    progress.clear(),
  );

  const folders = [...source, ...defaultSourceFolders(request)];
  const trace = openTrace(tracePath, () => ({ folders, mappings, choices: {} }));
  try {
    const lookups = new Set<SourceLookup['status']>();
    const source = (location: SourceLocation): SourceLookup => {
      const lookup = trace.source(location);
      lookups.add(lookup.status);
      return lookup;
    };
    const answer = ask({ ...trace, source }, options);
    const info = trace.info();
    const warnings = info.warnings.map(problemText);
    if (options.json) return await printJson({ ...answer.json(), warnings });
    await printLines([heading(file, info)]);
    await printLines(answer.text());
    if (lookups.size === 1 && lookups.has('missing'))
      say([dim('No source was found. Use --source DIR to see it.')]);
    for (const warning of warnings) say([yellow('warning: '), warning]);
  } finally {
    trace.close();
  }
}

function heading(file: string, info: TraceInfo): Line {
  return [bold(baseName(file)), dim(info.facts.map((fact) => ` · ${fact}`).join(''))];
}
