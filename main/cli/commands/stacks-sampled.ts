// `stacks` on a profile: each sample in JSON, and the distinct stacks by weight as text.
import type { Profile, Sample, SampledThread, TraceQueries } from '../../../shared/contract.ts';
import { formatShare, plural } from '../../../shared/text/format.ts';
import { threadMatcher } from '../../../shared/text/threads.ts';
import { ALL } from '../options.ts';
import { list } from '../pages.ts';
import { omittedLine } from '../print/cells.ts';
import { FRAME_COLUMNS, frameRows, framesJson } from '../print/frames.ts';
import { table } from '../print/table.ts';
import { bold, dim, type Line, yellow } from '../print/text.ts';
import type { Answer } from '../trace-command.ts';

interface StackGroup {
  first: Sample;
  samples: number;
  weight: number;
}

export function sampledStacks(trace: TraceQueries, text = '', limit: number, frameLimit: number): Answer {
  const profiles = trace.profiles();
  const byNumber = new Map<number, SampledThread>(
    profiles.flatMap(({ threads }) => threads.map((thread) => [thread.thread, thread])),
  );

  const threads = [...byNumber.values()].filter(threadMatcher(text)).map(({ thread }) => thread);
  const samples = (count: number): IteratorObject<Sample> =>
    list(count, (range) => trace.samples({ threads, ...range })).rows;
  const framesOf = framesJson(trace);
  const sampleJson = ({ profile, thread, time, weight, stack, end, cutReason }: Sample): object => {
    const { id = null, label = null, process = null } = byNumber.get(thread) ?? {};
    return {
      kind: 'sample',
      id,
      label,
      process,
      state: null,
      crashed: false,
      complete: cutReason === null,
      end,
      cutReason,
      waitsFor: [],
      profile: profiles[profile].name,
      time,
      weight,
      frames: framesOf(trace.stackColumns(stack)),
    };
  };
  return {
    native: true,
    json: () => ({ crash: null, threads: samples(limit).map(sampleJson) }),
    *text() {
      if (threads.length === 0) yield ['No thread matches.'];
      const groups = Map.groupBy(groupsOf(samples(ALL)), ({ first }) => first.profile);
      for (const profile of profiles)
        yield* profileLines(trace, profile, groups.get(profile.profile) ?? [], limit, frameLimit);
    },
  };
}

/** Heaviest first. */
function groupsOf(samples: Iterable<Sample>): StackGroup[] {
  const groups = new Map<string, StackGroup>();
  for (const sample of samples) {
    const key = `${sample.profile} ${sample.stack} ${sample.cutReason}`;
    let group = groups.get(key);
    if (!group) groups.set(key, (group = { first: sample, samples: 0, weight: 0 }));
    group.samples++;
    group.weight += sample.weight;
  }
  return [...groups.values()].sort((a, b) => b.weight - a.weight);
}

function* profileLines(
  trace: TraceQueries,
  { name, total }: Profile,
  groups: StackGroup[],
  limit: number,
  frameLimit: number,
): Generator<Line> {
  if (groups.length === 0) return;
  yield [`${name}: ${plural(groups.length, 'distinct stack')}`];
  for (const { first, samples, weight } of groups.slice(0, limit)) {
    const { rows, omitted } = frameRows(trace, trace.stackColumns(first.stack), frameLimit);
    yield [];
    yield [bold(formatShare(weight, total)), dim(` · ${plural(samples, 'sample')}`)];
    yield* table(FRAME_COLUMNS, rows);
    yield* omittedLine(omitted, '--frames');
    if (first.cutReason !== null) yield ['  ', yellow(`This stack is not whole: ${first.cutReason}`)];
  }
  if (groups.length > limit) yield* [[], ...omittedLine(groups.length - limit)];
  yield [];
}
