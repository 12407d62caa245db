import { type Command, Option } from 'commander';
import type { HeapArea, HeapSubject, PathStep, TraceQueries } from '../../../shared/contract.ts';
import { formatBytes, formatCount, plural } from '../../../shared/text/format.ts';
import { deadText } from '../../../shared/text/memory.ts';
import { lazy } from '../../../shared/util/lazy.ts';
import { findBandObjects, findObject, findType, findTypeOrObject, objectOf } from '../find.ts';
import { areaOption, parseLimit, repeatable } from '../options.ts';
import { nameCell, placeCell, placeFields, retainedText } from '../print/cells.ts';
import { excerpt } from '../print/excerpt.ts';
import { type Column, table } from '../print/table.ts';
import { type Line, bold, dim } from '../print/text.ts';
import { wrap } from '../print/wrap.ts';
import { answerOnHeap } from '../trace-command.ts';
import { edgeName, retainerTreeJson, retainerTreeText } from './retainer-tree.ts';

interface Options {
  type?: string;
  area?: HeapArea;
  id?: string;
  band?: string;
  tree?: boolean;
  weak?: boolean;
  ignore?: string[];
  depth: number;
  limit: number;
}

/** Where a path ends, how many objects are held in that way, and what they keep alive. */
type End = ReturnType<TraceQueries['nearest']>[number];

/** The way down a list of millions would drown any reader of the JSON. */
const MAX_UNFOLDED_STEPS = 10_000;

const STEP_COLUMNS: Column<PathStep>[] = [
  { figure: true, cell: (step) => [dim(edgeName(step))] },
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
    .addOption(
      areaOption('with --type: where, if the type is in several areas of a core').conflicts(['id', 'band']),
    )
    .option('--id <ID>', 'one object, by the id that "objects" shows')
    .addOption(
      new Option('--band <NAME>', 'the objects of a band of the log that --eventlog attaches').conflicts([
        'type',
        'id',
      ]),
    )
    .addOption(new Option('--weak', 'follow weak references too').conflicts('ignore'))
    .option('--tree', 'show all their holders, merged into one tree')
    .addOption(
      new Option(
        '--ignore <TYPE|ID>',
        'pretend that this is gone: what would be freed, and what else holds them (repeatable)',
      )
        .argParser(repeatable(String))
        .implies({ tree: true }),
    )
    .addOption(
      new Option('--depth <N>', 'levels of the tree, 0 for all')
        .argParser(parseLimit)
        .default(12)
        .implies({ tree: true }),
    )
    .option('--limit <N>', 'different paths, or holders under each row of the tree; 0 for all', parseLimit, 3)
    .hook('preAction', () => {
      const { type, id, band } = command.opts<Options>();
      if ((type ?? id ?? band) === undefined)
        command.error('error: say whose retainers, with --type NAME or --id ID');
    });
  answerOnHeap<Options>(
    command,
    ({ band }) => (band === undefined ? 'paths' : 'findings'),
    (trace, options) => {
      const { weak = false, limit, depth } = options;
      const subject = subjectOf(trace, options);
      const ignore = (options.ignore ?? []).map((text) => findTypeOrObject(trace, text));
      const without = ignore.length > 0 ? trace.without({ subject, ignore }) : null;
      const tree = { subject, ignore, weak, limit, depth };
      const ends = lazy(() => trace.nearest({ subject, limit, weak }));
      return {
        json: () => ({
          // Shortest paths take no notice of what is ignored.
          ...(without
            ? { without }
            : {
                paths: ends()
                  .values()
                  .map(({ object }) => pathJson(trace, object, weak).values()),
                shares: ends().map(({ count, bytes }) => ({ count, bytes })),
              }),
          ...(options.tree && { tree: retainerTreeJson(trace, tree) }),
        }),
        *text(): Generator<Line> {
          const { fullName, count, bytes, retained, area } = trace.describe(subject);
          const dead = deadText(area);
          const kept = retained === null ? '' : `, ${retainedText(retained, area)}`;
          yield [`${fullName}: ${plural(count, 'object')}, ${formatBytes(bytes)}${kept}`];
          if (dead) yield* wrap([], [dead]);
          else if (without)
            yield* wrap([], [`Without ${options.ignore?.join(' and ')}, ${outcome(without)}`]);
          if (!options.tree) yield* pathsText(trace, count, ends(), weak);
          else if (without?.stillAlive !== 0) yield* [[], ...retainerTreeText(trace, tree)];
        },
      };
    },
  );
}

function subjectOf(trace: TraceQueries, { type, area, band, id = '' }: Options): HeapSubject {
  if (band !== undefined) return findBandObjects(trace, band).subject;
  return type === undefined
    ? { kind: 'object', object: findObject(trace, id) }
    : findType(trace, type, area).subject;
}

function outcome({ stillAlive, count, freedBytes }: ReturnType<TraceQueries['without']>): string {
  const share = stillAlive === 0 ? 'none' : stillAlive === count ? 'all' : formatCount(stillAlive);
  const alive = count > 1 ? `${share} of them would remain` : `it would ${stillAlive > 0 ? 'remain' : 'go'}`;
  return `${alive}, and ${formatBytes(freedBytes)} would be freed.`;
}

function pathJson(trace: TraceQueries, object: number, weak: boolean): object[] {
  const folded = trace.path({ object, fold: true, weak });
  // Folding also hides steps, so this length is only a lower bound.
  if (folded.reduce((length, step) => length + step.repeat, 0) <= MAX_UNFOLDED_STEPS) {
    const whole = trace.path({ object, fold: false, weak });
    if (whole.length <= MAX_UNFOLDED_STEPS) return whole.map(stepJson);
  }
  const last = folded[folded.length - 1];
  if (last.object === object) return folded.map(stepJson);

  // A run is named after its first object, but a path must end with the one that was asked about.
  const end = objectOf(trace, object);
  const run = last.repeat > 1 ? { ...last, repeat: last.repeat - 1 } : last;
  return [...folded.slice(0, -1), run, { ...end, edge: '', repeat: 1 }].map(stepJson);
}

function stepJson(step: PathStep): object {
  const { id, type, name, edge, weak = false, repeat } = step;
  return { id, type, name, edge: edge || null, weak, ...placeFields(step), repeat };
}

export function* pathsText(
  trace: TraceQueries,
  count: number,
  ends: End[],
  weak: boolean,
  toSeeMore = '--limit 0 shows all',
): Generator<Line> {
  for (const end of ends) {
    const steps = trace.path({ object: end.object, fold: true, weak });
    // The last place on the way is nearest to the code that built the data.
    const place = steps.findLast((step) => step.location && trace.source(step.location).status !== 'missing');
    yield [];
    yield count === 1
      ? [bold('Shortest path from a root')]
      : [bold(`Path to ${formatCount(end.count)} of them`), dim(` · ${formatBytes(end.bytes)} held`)];
    yield* table(STEP_COLUMNS, steps, (step) => (step === place ? excerpt(trace, step.location) : []));
  }
  const others = count - ends.reduce((sum, end) => sum + end.count, 0);
  if (others > 0) yield* [[], [dim(`${formatCount(others)} more held in other ways (${toSeeMore})`)]];
}
