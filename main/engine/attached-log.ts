// A log that is attached to a snapshot becomes that snapshot's timeline, and is stored with it.
import { baseName } from '../../shared/text/format.ts';
import { InputError, type Problem } from '../../shared/input/problems.ts';
import type { Run, Snapshot } from '../models/snapshot.ts';
import type { Timeline } from '../models/timeline.ts';

const NOT_THESE_ADDRESSES =
  'The attached log’s heap profile does not fit this snapshot, so its bands lead to no objects. ' +
  'It is of another program or build, or of another run of a position-independent one.';

const mismatch = (message: string): Problem => ({ message, remedy: 'locate-eventlog' });

export function aboutLog(path: string, error: unknown): unknown {
  return error instanceof InputError
    ? new InputError(`${path} cannot be attached: ${error.message}`, 'locate-eventlog')
    : error;
}

/** Null if nothing says that they are two runs. */
export function runMismatch(logged: Run | undefined, dumped: Run | undefined): Problem | null {
  if (!logged || !dumped || (logged.pid !== null && logged.pid === dumped.pid)) return null;
  const [one, other] = [logged, dumped].map(({ program }) => program && baseName(program));
  // Either may be cut short, and a replaced executable's path has a remark after it.
  if (one && other && !one.startsWith(other) && !other.startsWith(one))
    return mismatch(
      `The attached log seems to be of another program: ${one}, where this snapshot is of ${other}.`,
    );
  if (logged.pid === null || dumped.pid === null) return null;
  return mismatch(
    `The attached log is of process ${logged.pid} and this snapshot of process ${dumped.pid}. ` +
      'Unless it was dumped from outside a container, they are two runs, and their sizes may differ.',
  );
}

/** False if the bands' addresses are not the snapshot's. */
function nameByAddress({ rows }: Timeline, nameBands: NonNullable<Snapshot['nameBands']>): boolean {
  const [record] = rows.timeline;
  if (record.breakdown?.matches !== 'address') return true;
  const named = nameBands(rows.bands);
  if (named) rows.bands = named;
  else record.breakdown = { ...record.breakdown, matches: null };
  return named !== null;
}

/** `path` is the log's, for messages. The caller closes the log. */
export function withLog(snapshot: Snapshot, log: Snapshot, path: string): Snapshot {
  const { nameBands } = snapshot;
  if (!nameBands)
    throw new InputError(
      'only a Haskell core dump or a ghc-debug snapshot takes an eventlog. Open each on its own.',
    );
  if (!log.isLog || !log.readTimeline) throw new InputError('it is neither an eventlog nor a .hp file.');
  const readLog = log.readTimeline.bind(log);
  return {
    ...snapshot,
    describe(onProgress) {
      const own = snapshot.describe(onProgress);
      return { ...own, facts: [...own.facts, 'log attached'] };
    },
    readTimeline(builder, onProgress) {
      try {
        const losses = log.describe(onProgress).warnings;
        const { run, warnings = [], ...timeline } = readLog(builder, onProgress);
        const otherRun = runMismatch(run, snapshot.run);
        return {
          ...timeline,
          warnings: [
            ...(otherRun ? [otherRun] : []),
            ...(nameByAddress(timeline, nameBands) ? [] : [mismatch(NOT_THESE_ADDRESSES)]),
            ...losses,
            // The snapshot names what the log asks for an executable to name.
            ...warnings.filter(({ remedy }) => remedy !== 'locate-executable'),
          ],
        };
      } catch (error) {
        throw aboutLog(path, error);
      }
    },
  };
}
