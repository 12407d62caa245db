import { type Command, Option } from 'commander';
import type { FunctionRow, Profile, SampleFilter, TopQuery, TraceQueries } from '../../../shared/contract.ts';
import { InputError } from '../../../shared/input/problems.ts';
import { sampledThreadName, WEIGHT_FORMATS } from '../../../shared/text/profiles.ts';
import { parseLimit, parsePercent, parseTime, repeatable } from '../options.ts';
import { type Listing, list } from '../pages.ts';
import { omittedLine, placeFields } from '../print/cells.ts';
import { functionTable, profileHeading, profileJson } from '../print/profiles.ts';
import { type Line, dim } from '../print/text.ts';
import {
  addProfileOptions,
  chosenProfiles,
  frameChoice,
  type ProfileOptions,
  unknownNames,
} from '../profile-options.ts';
import { type Answer, answerWith } from '../trace-command.ts';
import { callTreeJson, callTreeText, type CallTreeOptions } from './top-tree.ts';

interface Options extends CallTreeOptions, ProfileOptions {
  from?: number;
  to?: number;
  thread?: string[];
  by?: 'metric' | 'thread';
  sort: TopQuery['sort'];
  filter?: string;
  tree?: boolean;
  json?: boolean;
}

/** One table of the answer. */
interface Part {
  profile: Profile;
  filter: SampleFilter;
}

export function addTopCommand(program: Command): void {
  const command = program
    .command('top')
    .description('where the time or allocation went')
    .option('--from <TIME>', 'only samples from this time on: 1.5, 250ms', parseTime)
    .option('--to <TIME>', 'only samples up to this time', parseTime)
    .option(
      '--thread <ID>',
      'only the threads with this id, label or process id (repeatable)',
      repeatable(String),
    )
    .addOption(new Option('--by <PART>', 'what gets a table of its own').choices(['metric', 'thread']))
    .addOption(
      new Option('--sort <ORDER>', 'the order of functions')
        .choices(['self', 'total', 'name'])
        .default('self'),
    )
    .option('--filter <TEXT>', 'only functions with this in their name, module or file')
    .option('--limit <N>', 'functions to show, or branches of each call; 0 for all', parseLimit, 20)
    .option('--tree', 'show the call tree')
    .addOption(new Option('--bottom-up', 'show each function above its callers').implies({ tree: true }))
    .option('--depth <N>', 'levels of the tree, 0 for all', parseLimit, 30)
    .option('--min-percent <N>', 'leave out lighter branches of the tree', parsePercent, 1);
  answerWith<Options>(addProfileOptions(command), 'threads', top);
}

function partsOf(trace: TraceQueries, options: Options): Part[] {
  const profiles = chosenProfiles(trace, options.metric);
  // The elapsed times of threads overlap, so a script gains little from their sum.
  const areElapsed = profiles.every(({ unit, span }) => unit === 'nanoseconds' && span !== null);
  const by = options.by ?? (options.json && (profiles.length === 1 || areElapsed) ? 'thread' : 'metric');
  const parts = profiles.flatMap((profile) => {
    const threads = profile.threads.filter(
      ({ id, label, process }) => options.thread?.some((text) => [id, label, process].includes(text)) ?? true,
    );
    if (options.thread && threads.length === 0) return [];
    if (by === 'thread' && threads.length > 1) return threads.map((thread) => partOf(profile, [thread]));
    return [partOf(profile, threads)];
  });
  if (parts.length === 0)
    throw new InputError(
      `it has no samples of thread ${options.thread?.join(' or ')}. "--by thread" lists its threads.`,
    );
  return parts;
}

function partOf(whole: Profile, threads: Profile['threads']): Part {
  const { profile } = whole;
  if (threads.length === whole.threads.length) return { profile: whole, filter: { profile } };
  const sum = (field: 'samples' | 'total'): number => threads.reduce((all, own) => all + own[field], 0);
  const name = threads.length === 1 ? `${whole.name} · ${sampledThreadName(threads[0])}` : whole.name;
  return {
    profile: { ...whole, name, threads, samples: sum('samples'), total: sum('total'), cuts: [] },
    filter: { profile, threads: threads.map(({ thread }) => thread) },
  };
}

function top(trace: TraceQueries, options: Options): Answer {
  const { from, to, transforms } = options;
  const range = (from ?? to) === undefined ? null : { start: from ?? 0, end: to ?? Number.MAX_SAFE_INTEGER };
  const parts = partsOf(trace, options).map(({ profile, filter }) => ({
    profile,
    filter: { ...filter, range, transforms, ...frameChoice(options) },
  }));
  if (range && parts.every(({ profile }) => profile.span === null))
    throw new InputError('its samples have no times, so --from and --to cannot choose among them.');
  const weightLeft = ({ profile, filter }: Part): number =>
    range || transforms ? trace.sampleWeight(filter) : profile.total;
  const { sort, filter: text, limit } = options;
  const functions = (filter: SampleFilter): Listing<FunctionRow> =>
    list(limit, (page) => trace.top({ ...filter, ...page, sort, text }));
  return {
    native: true,
    warnings: unknownNames([trace], options),
    json: () => ({
      profiles: parts.values().map(({ profile, filter }) => ({
        ...profileJson(profile),
        shown: weightLeft({ profile, filter }),
        threads: profile.threads.map(({ id }) => id),
        functions: functions(filter).rows.map(functionJson).toArray(),
        ...(options.tree && { tree: callTreeJson(trace, filter, options).toArray() }),
      })),
    }),
    *text(): Generator<Line> {
      for (const { profile, filter } of parts) {
        yield* [[], ...profileHeading(profile)];
        const left = weightLeft({ profile, filter });
        if (range || transforms)
          yield [
            dim(`The options leave ${WEIGHT_FORMATS[profile.unit](left)}. Shares are still of the whole.`),
          ];
        if (options.tree) {
          yield* callTreeText(trace, filter, profile, options);
          continue;
        }
        const { rows, total, omitted } = functions(filter);
        if (total === 0 && left > 0)
          yield [text === undefined ? '  No sample has a stack.' : '  No function matches.'];
        yield* functionTable(profile, rows);
        yield* omittedLine(omitted);
      }
    },
  };
}

function functionJson(row: FunctionRow): object {
  const { name, fullName, self, total, module } = row;
  return { name, fullName, self, total, module, ...placeFields(row) };
}
