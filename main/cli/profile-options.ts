// What the commands on profiles share.
import type { Profile, TraceQueries } from '../../shared/contract.ts';
import { InputError } from '../../shared/problems.ts';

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
