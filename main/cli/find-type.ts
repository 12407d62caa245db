import type { CensusRow, TraceQueries } from '../../shared/contract.ts';
import { InputError } from '../../shared/problems.ts';
import { ALL } from './options.ts';
import { list } from './pages.ts';
import { didYouMean } from './suggest.ts';

/** The one type that `--type` names, by its full or short name. */
export function findType(trace: TraceQueries, name: string): CensusRow {
  const found = trace.findTypes(name);
  const only = found.length === 1 ? found[0] : found.find((row) => row.fullName === name);
  if (only) return only;
  if (found.length > 1) {
    throw new InputError(
      `several types are called ${name}. Use ${found.map((row) => row.fullName).join(' or ')}.`,
    );
  }
  const { rows } = list(ALL, (range) => trace.census({ ...range, by: 'type', sort: 'bytes' }));
  const advice = didYouMean(
    name,
    rows.map((row) => row.name),
  );
  throw new InputError(
    `no live object has the type ${name}. ${advice ?? '"stillframe heap" lists the types.'}`,
  );
}
