import { type Command, Option } from 'commander';
import type { HeapSubject, PathStep, TraceQueries } from '../../../shared/contract.ts';
import { formatBytes, formatCount, plural } from '../../../shared/format.ts';
import { InputError } from '../../../shared/problems.ts';
import { findType } from '../find-type.ts';
import { parseLimit } from '../options.ts';
import { nameCell, placeCell, placeFields } from '../print/cells.ts';
import { excerpt } from '../print/excerpt.ts';
import { type Column, table } from '../print/table.ts';
import { type Line, bold, dim } from '../print/text.ts';
import { answerWith } from '../trace-command.ts';

interface Options {
  type?: string;
  id?: string;
  limit: number;
}

/** The way down a list of millions would drown any reader of the JSON. */
const MAX_UNFOLDED_STEPS = 10_000;

const STEP_COLUMNS: Column<PathStep>[] = [
  { figure: true, cell: (step) => [dim(step.edge)] },
  { cell: (step) => nameCell(step, step.repeat) },
  { cell: placeCell },
  { cell: (step) => [dim(step.id === step.name ? '' : step.id)] },
];

export function addRetainersCommand(program: Command): void {
  const command = program
    .command('retainers')
    .description('why objects are alive')
    .addOption(
      new Option('--type <NAME>', 'the objects of this type, by its full or short name').conflicts('id'),
    )
    .option('--id <ID>', 'one object, by the id that "objects" shows')
    .option('--limit <N>', 'different paths to show, 0 for all', parseLimit, 3)
    .hook('preAction', () => {
      const { type, id } = command.opts<Options>();
      if ((type ?? id) === undefined)
        command.error('error: say whose retainers, with --type NAME or --id ID');
    });
  answerWith<Options>(command, 'paths', (trace, options) => {
    const subject = subjectOf(trace, options);
    const ends = trace.nearest({ subject, limit: options.limit });
    return {
      json: () => ({ paths: ends.values().map(({ object }) => pathJson(trace, object).values()) }),
      text: () => retainersText(trace, subject, ends),
    };
  });
}

function subjectOf(trace: TraceQueries, { type, id = '' }: Options): HeapSubject {
  if (type !== undefined) return findType(trace, type).subject;
  const object = trace.findObject(id);
  if (object === null)
    throw new InputError(`no live object has the id ${id}. "stillframe objects" lists ids.`);
  return { kind: 'object', object };
}

function pathJson(trace: TraceQueries, object: number): object[] {
  const folded = trace.path({ object, fold: true });
  // Folding also hides steps, so this length is only a lower bound.
  if (folded.reduce((length, step) => length + step.repeat, 0) <= MAX_UNFOLDED_STEPS) {
    const whole = trace.path({ object, fold: false });
    if (whole.length <= MAX_UNFOLDED_STEPS) return whole.map(stepJson);
  }
  const last = folded[folded.length - 1];
  if (last.object === object) return folded.map(stepJson);

  // A run is named after its first object, but a path must end with the one that was asked about.
  const [end] = trace.objects({ subject: { kind: 'object', object }, offset: 0, limit: 1 }).rows;
  const run = last.repeat > 1 ? { ...last, repeat: last.repeat - 1 } : last;
  return [...folded.slice(0, -1), run, { ...end, edge: '', repeat: 1 }].map(stepJson);
}

function stepJson(step: PathStep): object {
  const { id, type, name, edge, repeat } = step;
  return { id, type, name, edge: edge || null, ...placeFields(step), repeat };
}

function* retainersText(
  trace: TraceQueries,
  subject: HeapSubject,
  ends: { object: number; count: number }[],
): Generator<Line> {
  const { fullName, count, bytes, retained } = trace.describe(subject);
  const kept = retained === null ? '' : `, keeping ${formatBytes(retained)} alive`;
  yield [`${fullName}: ${plural(count, 'object')}, ${formatBytes(bytes)}${kept}`];

  for (const end of ends) {
    const steps = trace.path({ object: end.object, fold: true });
    // The last place on the way is nearest to the code that built the data.
    const place = steps.findLast((step) => step.location && trace.source(step.location).status !== 'missing');
    yield [];
    yield [bold(count === 1 ? 'Shortest path from a root' : `Path to ${formatCount(end.count)} of them`)];
    yield* table(STEP_COLUMNS, steps, (step) => (step === place ? excerpt(trace, step.location) : []));
  }
  const others = count - ends.reduce((sum, end) => sum + end.count, 0);
  if (others > 0) yield* [[], [dim(`${formatCount(others)} more held in other ways (--limit 0 shows all)`)]];
}
