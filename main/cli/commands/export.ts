import { type Command, InvalidArgumentError, Option } from 'commander';
import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import type { SharePreview, Sharing, TraceQueries, TreeRef } from '../../../shared/contract.ts';
import {
  EXPORT_FORMATS,
  type ExportFormat,
  type ExportOrder,
  formatOfOutput,
} from '../../../shared/exports/formats.ts';
import { formatBytes, plural } from '../../../shared/text/format.ts';
import { InputError } from '../../../shared/input/problems.ts';
import { addTraceOptions, type TraceOptions } from '../options.ts';
import { ProgressLine } from '../print/progress.ts';
import type { Line } from '../print/text.ts';
import { wrap } from '../print/wrap.ts';
import { printAnswer, requireHeap, withTrace } from '../trace-command.ts';

interface Options extends TraceOptions, Sharing {
  output: string;
  tree?: 'samples' | 'retained' | 'stacks';
  profile?: string;
  sql?: string;
}

const EXTENSIONS = Object.values(EXPORT_FORMATS)
  .map(({ extension }) => extension)
  .join(', ');

function parseOutput(path: string): string {
  if (!formatOfOutput(path)) throw new InvalidArgumentError(`Its name must end in one of ${EXTENSIONS}.`);
  return path;
}

export function addExportCommand(program: Command): void {
  const command = program
    .command('export')
    .description('write a file to send: the trace with its notes, a web page, a flame graph or a table')
    .argument('<FILE>', 'a snapshot, profile or shared trace')
    .requiredOption('-o, --output <OUT>', `its extension picks the format: ${EXTENSIONS}`, parseOutput)
    .option(
      '--with-values',
      'add previews of objects, keys, messages and markers, which may hold secrets',
      false,
    )
    .option('--with-source', 'add whole source files', false)
    .addOption(
      new Option('--tree <KIND>', 'the flame graph to write (default: the first that it has)').choices([
        'samples',
        'retained',
        'stacks',
      ]),
    )
    .option('--profile <NAME>', 'the event or sample type of that flame graph')
    .option('--sql <QUERY>', 'the table to write as CSV (default: its types, functions, events or threads)');
  addTraceOptions(command).action((file: string) => exportFile(file, command.optsWithGlobals<Options>()));
}

function treeOf(trace: TraceQueries, { tree, profile: name }: Options): TreeRef | undefined {
  if (tree === 'stacks') return { kind: 'stacks', bottomUp: false, filter: {} };
  if (tree === 'retained') {
    requireHeap(trace);
    return { kind: 'retained', bottomUp: false };
  }
  if (tree === undefined && name === undefined) return undefined;
  const profiles = trace.profiles();
  const found = profiles.find((profile) => name === undefined || profile.name === name);
  if (found) return { kind: 'samples', bottomUp: false, profile: found.profile };
  const names = profiles.map((profile) => profile.name).join(', ');
  throw new InputError(names ? `it has no profile called ${name}. It has ${names}.` : 'it has no samples.');
}

function exportFile(file: string, options: Options): Promise<void> {
  const { output, withValues, withSource, sql } = options;
  const format = formatOfOutput(output) as ExportFormat;
  return withTrace(file, 'findings', options, async (trace) => {
    const { exportTrace } = await import('../../engine/exports/export.ts');
    const order: ExportOrder = {
      format,
      withValues,
      withSource,
      tree: treeOf(trace, options),
      table: sql === undefined ? undefined : { sql },
    };
    const progress = new ProgressLine();
    let preview: SharePreview | undefined;
    try {
      exportTrace(
        trace.own,
        order,
        resolve(output),
        (now) => progress.show(now),
        (redacted) => {
          if (format === 'stillframe') preview = redacted.preview();
        },
      );
    } finally {
      progress.clear();
    }
    const bytes = statSync(output).size;
    await printAnswer(file, trace, options, () => ({
      json: () => ({
        file: resolve(output),
        format,
        bytes,
        withValues,
        notes: preview?.notes ?? 0,
        sources: preview?.sources ?? [],
      }),
      text: () => report(`Wrote ${output}, ${formatBytes(bytes)}.`, preview, order),
    }));
  });
}

function* report(
  opening: string,
  preview: SharePreview | undefined,
  { withValues }: Sharing,
): Generator<Line> {
  yield [opening];
  if (!preview) return;
  const whole = preview.sources.filter(({ lines }) => lines === null).length;
  const excerpts = preview.sources.length - whole;
  const parts = [
    'structure, sizes, names of code and threads',
    plural(preview.notes, 'note'),
    excerpts > 0 && `the lines around them from ${plural(excerpts, 'source file')}`,
    whole > 0 && plural(whole, 'whole source file'),
  ];
  const values = withValues ? 'It also has values, which may be secret.' : 'It has no values from memory.';
  yield* wrap([], [`It has ${parts.filter(Boolean).join('; ')}. ${values}`]);
}
