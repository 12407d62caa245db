// What the commands on profiles share.
import type { Command } from 'commander';
import type { FrameChoice, Profile, TraceQueries, Transform } from '../../shared/contract.ts';
import { moduleOf } from '../../shared/text/names.ts';
import { InputError } from '../../shared/input/problems.ts';

const TRANSFORM_OPTIONS: Record<Transform['kind'], [argument: string, help: string]> = {
  focus: ['FUNCTION', 'only this function and what it calls'],
  callers: ['FUNCTION', 'only this function and what calls it'],
  merge: ['FUNCTION', 'give its weight and its calls to its callers'],
  drop: ['FUNCTION', 'leave out the samples that pass through it'],
  'collapse-recursion': ['FUNCTION', 'merge its inner calls into its outermost'],
  'collapse-module': ['MODULE', 'show each run of its functions as one'],
};

export interface ProfileOptions {
  metric?: string;
  foldInlined?: boolean;
  hideLibraries?: boolean;
  transforms?: Transform[];
}

export const frameChoice = ({ foldInlined, hideLibraries }: ProfileOptions): FrameChoice => ({
  foldsInlined: foldInlined,
  hidesLibrary: hideLibraries,
});

/** Transforms go into one list, since their order matters. */
export function addProfileOptions(command: Command): Command {
  command
    .option('--metric <NAME>', 'the event or sample type to show')
    .option('--fold-inlined', 'give the weight of inlined frames to their hosts')
    .option('--hide-libraries', 'give the weight of library and runtime frames to the program’s own callers');
  for (const kind of Object.keys(TRANSFORM_OPTIONS) as Transform['kind'][]) {
    const [argument, help] = TRANSFORM_OPTIONS[kind];
    command.option(`--${kind} <${argument}>`, help).on(`option:${kind}`, (name: string) => {
      command.setOptionValue('transforms', [
        ...(command.opts<ProfileOptions>().transforms ?? []),
        { kind, name },
      ]);
    });
  }
  return command;
}

/** A misspelt name would otherwise pass for a function that costs nothing. */
export function unknownNames(traces: TraceQueries[], options: ProfileOptions): string[] {
  const { transforms = [] } = options;
  const isKnown = (trace: TraceQueries, { kind, name }: Transform, at: number): boolean =>
    trace.profiles().some(({ profile }) =>
      trace
        .top({
          profile,
          ...frameChoice(options),
          transforms: transforms.slice(0, at),
          sort: 'self',
          text: name,
          offset: 0,
          limit: Infinity,
        })
        .rows.some((row) =>
          (kind === 'collapse-module' ? [moduleOf(row)] : [row.name, row.fullName]).includes(name),
        ),
    );
  return transforms
    .filter((transform, at) => !traces.some((trace) => isKnown(trace, transform, at)))
    .map(
      ({ kind, name }) =>
        `--${kind} found no "${name}". It takes a whole name, as "stillframe top --filter" shows it.`,
    );
}

/** Those that `--metric` names, or all. Never empty. */
export function chosenProfiles(trace: TraceQueries, metric: string | undefined): Profile[] {
  const profiles = trace.profiles();
  if (profiles.length === 0)
    throw new InputError('it has no samples. "stillframe summary" says what it holds.');
  const chosen = profiles.filter(({ name }) => metric === undefined || name === metric);
  if (chosen.length > 0) return chosen;
  const names = profiles.map(({ name }) => `"${name}"`).join(', ');
  throw new InputError(`it has no metric "${metric}". Give --metric one of ${names}.`);
}
