// The course that every command on a trace takes: analyse as far as it needs, ask, print.
import type { Command } from 'commander';
import type { TraceInfo, TraceQueries } from '../../shared/contract.ts';
import { baseName } from '../../shared/text/format.ts';
import type { OpenRequest, Stage } from '../../shared/input/ingest.ts';
import { InputError } from '../../shared/input/problems.ts';
import type { SourceLocation, SourceLookup } from '../../shared/source/location.ts';
import type { OpenTrace } from '../engine/engine.ts';
import { chosenFolders, defaultSourceFolders } from '../engine/source/access.ts';
import { BREACHED, fail, problemText } from './failure.ts';
import { inputPath } from './input-path.ts';
import { hintAtMerging } from './merge-hint.ts';
import { type TraceOptions, addTraceOptions } from './options.ts';
import { printJson, printLines, say } from './print/output.ts';
import { ProgressLine } from './print/progress.ts';
import { type Line, bold, dim, yellow } from './print/text.ts';

/** An answer in both forms. Long lists are iterators, so that rows are fetched only as they are written. */
export interface Answer {
  json(): object;
  text(): Iterable<Line>;
  /** Besides the trace's own. */
  warnings?: string[];
  /** The text shows native stacks, so it needs the warnings about them. */
  native?: boolean;
  /** Why the build that asked is to fail. */
  breach?: string;
}

type Ask<Options> = (trace: TraceQueries, options: Options) => Answer;

/** Completes `command` with FILE, the common options and its action. */
export function answerWith<Options>(
  command: Command,
  stage: Stage | ((options: Options) => Stage),
  ask: Ask<Options>,
  /** Gives another way to answer, for options that want no analysis, or more than queries. */
  instead?: (file: string, options: Options & TraceOptions) => Promise<void> | undefined,
): void {
  addTraceOptions(command)
    .argument('<FILE>', 'a dump or profile, plain, compressed or in an archive; - for standard input')
    .action(async (file: string) => {
      const options = command.optsWithGlobals<Options & TraceOptions>();
      const other = instead?.(file, options);
      if (other) return await other;
      const through = typeof stage === 'string' ? stage : stage(options);
      await withTrace(file, through, options, async (trace) => {
        await printAnswer(file, trace, options, (queries) => ask(queries, options));
        if (!options.json) await hintAtMerging(file, trace.identity());
      });
    });
}

/** `answerWith` for a command that has nothing to say without a heap. */
export const answerOnHeap: typeof answerWith = (command, stage, ask, instead) =>
  answerWith(
    command,
    stage,
    (trace, options) => {
      requireHeap(trace);
      return ask(trace, options);
    },
    instead,
  );

export function requireHeap(trace: TraceQueries): void {
  if (trace.info().hasHeap) return;
  throw new InputError('it has no heap that Stillframe can read. "stillframe summary" says what it holds.');
}

/** Analyses `file` and lends the trace to `use`. Any failure is reported as one of that file. */
export async function withTrace(
  file: string,
  through: Stage,
  options: TraceOptions & { /** The option that names this file's executable. */ exeOption?: string },
  use: (trace: OpenTrace, tracePath: string) => Promise<void>,
): Promise<void> {
  const {
    exe,
    eventlog,
    sysroot,
    unwinder,
    dump,
    debugDir: debugDirs,
    source = [],
    map: mappings = [],
  } = options;
  const progress = new ProgressLine();
  let trace: OpenTrace | undefined;
  try {
    const request: OpenRequest = {
      file: await inputPath(file),
      exe,
      eventlog,
      sysroot,
      debugDirs,
      sourceDirs: chosenFolders({ folders: source, mappings, choices: {} }),
      unwinder,
      dump,
    };
    // Loaded only now, so that help and wrong calls are answered at once.
    const [{ ingest }, { openTrace }] = await Promise.all([
      import('../engine/ingest.ts'),
      import('../engine/engine.ts'),
    ]);
    const tracePath = await ingest(request, { through, onProgress: (now) => progress.show(now) }).finally(
      () => progress.clear(),
    );
    trace = await openTrace(tracePath, () => ({ folders, mappings, choices: {} }));
    const folders = [...source, ...defaultSourceFolders(request, trace.identity())];
    await use(trace, tracePath);
  } catch (error) {
    fail(file, error, options.exeOption);
  } finally {
    trace?.close();
  }
}

export async function printAnswer(
  file: string,
  trace: TraceQueries,
  { json }: TraceOptions,
  ask: (trace: TraceQueries) => Answer,
): Promise<void> {
  const lookups = new Set<SourceLookup['status']>();
  const source = (location: SourceLocation): SourceLookup => {
    const lookup = trace.source(location);
    lookups.add(lookup.status);
    return lookup;
  };
  const answer = ask({ ...trace, source });
  const info = trace.info();
  const warnings = [...warningsOf(info, json || answer.native), ...(answer.warnings ?? [])];
  // Set first, so that it holds even if the reader leaves early.
  if (answer.breach) process.exitCode = BREACHED;
  if (json) await printJson({ ...answer.json(), warnings });
  else {
    await printLines([heading(file, info)]);
    await printLines(answer.text());
    if (lookups.size === 1 && lookups.has('missing'))
      say([dim('No source was found. Use --source DIR to see it.')]);
    for (const warning of warnings) say([yellow('warning: '), warning]);
  }
  if (answer.breach) say([`${file}: ${answer.breach}`]);
}

export function warningsOf({ warnings }: TraceInfo, native = false): string[] {
  return warnings.filter(({ nativeOnly }) => native || !nativeOnly).map((warning) => problemText(warning));
}

function heading(file: string, info: TraceInfo): Line {
  return [bold(baseName(file)), dim(info.facts.map((fact) => ` · ${fact}`).join(''))];
}
