import type { InspectQueries } from '../../../shared/contract.ts';
import type { Contents } from '../../models/contents.ts';
import type { TraceData } from '../trace-data.ts';
import type { Selections } from './selection.ts';

/** `contents` throws an InputError if the original dump has gone or changed. */
export function inspectQueries(
  _data: TraceData,
  _selections: Selections,
  _contents: () => Contents | null,
): InspectQueries {
  return {} as InspectQueries;
}
