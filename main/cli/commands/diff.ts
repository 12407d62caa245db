import { type Command, Option } from 'commander';
import { resolve } from 'node:path';
import { UNRELATED_HEAPS } from '../../../shared/text/change-claims.ts';
import { InputError } from '../../../shared/input/problems.ts';
import { type TraceOptions, addTraceOptions, parseLimit } from '../options.ts';
import { addProfileOptions, unknownNames } from '../profile-options.ts';
import { printAnswer, requireHeap, warningsOf, withTrace } from '../trace-command.ts';
import { heapVerdict, parseAllowance } from './diff-allowance.ts';
import { heapDiff, type HeapDiffOptions, heapTrend, type OpenFile, TITLES } from './diff-heaps.ts';
import { profileDiff, type ProfileDiffOptions } from './diff-profiles.ts';

interface Options extends TraceOptions, ProfileDiffOptions, HeapDiffOptions {
  exeBefore?: string;
}

export function addDiffCommand(program: Command): void {
  const command = program
    .command('diff')
    .description('what changed between two heaps, or two profiles, of one program')
    .argument('<BEFORE>', 'the earlier dump, snapshot or profile')
    .argument('<AFTER>', 'the later one')
    .argument('[LATER...]', 'still later heaps, in order: shows what grew at every step')
    .addOption(
      new Option('--by <GROUPING>', 'what a row is, for heaps').choices(Object.keys(TITLES)).default('type'),
    )
    .option('--filter <TEXT>', 'only rows with this in their name, module or file')
    .option('--limit <N>', 'rows to show, 0 for all', parseLimit, 20)
    .addOption(
      new Option('--sort <CHANGE>', 'the order of functions').choices(['self', 'total']).default('self'),
    )
    .option('--normalise', 'scale the earlier profile to the total of the later, to compare shares')
    .addOption(
      new Option('--fail-above <SIZE|PERCENT%>', 'exit with 3 if the total grew by more than this')
        .argParser(parseAllowance)
        .conflicts('normalise'),
    )
    .option('--exe-before <FILE>', 'the executable of BEFORE, if it is another', (path: string) =>
      resolve(path),
    );
  addTraceOptions(addProfileOptions(command)).action((before: string, after: string, later: string[]) => {
    const options = command.optsWithGlobals<Options>();
    if (later.length > 0 && (options.by === 'new' || options.metric !== undefined))
      command.error(`error: ${options.by === 'new' ? '--by new' : '--metric'} takes exactly two files.`);
    return openAll([before, after, ...later], [], options);
  });
}

/** Each file is open while the next is analysed, so that a failure names the one that caused it. */
function openAll(files: string[], opened: OpenFile[], options: Options): Promise<void> {
  const [file, isLast] = [files[opened.length], opened.length === files.length - 1];
  const own = {
    ...options,
    ...(!isLast && { eventlog: undefined }),
    ...(opened.length === 0 && { exe: options.exeBefore ?? options.exe, exeOption: '--exe-before' }),
  };
  return withTrace(file, 'paths', own, (trace, tracePath) => {
    const { hasHeap, hasSamples } = trace.info();
    if (files.length > 2 && !hasHeap)
      throw new InputError(
        'it has no heap, and only heaps can be compared three or more at a time. Give two files.',
      );
    if (opened.length === 0 && !hasSamples) requireHeap(trace);
    const previous = opened.at(-1);
    if (previous) trace.setBaseline(previous.tracePath);
    if (previous && options.metric === undefined && trace.baseline()?.isUnrelated)
      throw new InputError(`it cannot be compared with ${previous.file}: ${UNRELATED_HEAPS}`);
    const all = [...opened, { file, trace, tracePath }];
    return isLast ? compare(all, options) : openAll(files, all, options);
  });
}

function compare(files: OpenFile[], options: Options): Promise<void> {
  const [baseline, { file, trace }] = [files[0], files[files.length - 1]];
  const [earlier, later] = [baseline.trace.info(), trace.info()];
  const ofHeaps = earlier.hasHeap && later.hasHeap && options.metric === undefined;
  const warnings = files
    .slice(0, -1)
    .flatMap((own) =>
      warningsOf(own.trace.info(), options.json || !ofHeaps).map((warning) => `${own.file}: ${warning}`),
    );
  if (!ofHeaps) {
    if (!(earlier.hasSamples && later.hasSamples))
      throw new InputError(
        `it cannot be compared with ${baseline.file}: both need ${options.metric === undefined ? 'a heap, or both ' : ''}samples. "stillframe summary" says what each holds.`,
      );
    warnings.push(...unknownNames([trace, baseline.trace], options));
    return printAnswer(file, trace, options, (queries) => {
      const answer = profileDiff(queries, baseline.file, options);
      return { ...answer, warnings: [...warnings, ...(answer.warnings ?? [])] };
    });
  }
  const { by } = options;
  if (by === 'new' && !trace.baseline()?.canMatchIds)
    throw new InputError(
      `--by new needs two whole V8 snapshots of one process, the earlier first, and ${baseline.file} is no such snapshot. Use --by type.`,
    );
  const { breach, warning } = heapVerdict(earlier, later, options.failAbove);
  if (warning) warnings.push(warning);
  return printAnswer(file, trace, options, (queries) => ({
    ...(files.length > 2 && by !== 'new'
      ? heapTrend(files, by, options)
      : heapDiff(queries, baseline, options)),
    warnings,
    breach,
  }));
}
