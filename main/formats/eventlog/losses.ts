// Says what a log lacks, and how to get a whole one.
import { formatBytes, formatCount, formatDuration, plural } from '../../../shared/text/format.ts';
import type { Problem } from '../../../shared/input/problems.ts';
import type { Loss } from './scan.ts';
import type { Survey } from './survey.ts';

function damage(losses: Loss[]): string {
  const [{ offset }] = losses;
  const bytes = losses.reduce((sum, { length }) => sum + length, 0);
  const times = losses.flatMap((loss) => loss.times ?? []).sort((a, b) => a - b);
  const when =
    times.length === losses.length * 2
      ? `, which held events between ${formatDuration(times[0])} and ${formatDuration(times[times.length - 1])}`
      : '';
  return (
    `The eventlog is damaged in ${plural(losses.length, 'place')}, from byte ${formatCount(offset)}: ` +
    `${formatBytes(bytes)} could not be read${when}. Totals leave those events out. ` +
    'Copy the file again, as binary, and see that no two processes write to one log (+RTS -ol<file> names it).'
  );
}

function cut({ layout, runtime }: Survey): string {
  // That event is written first, but to the buffer that is flushed last.
  const unflushed =
    runtime === null ? ' So are any heap profile, time samples and names of info tables.' : '';
  return (
    `The eventlog is cut short: it ends at ${formatDuration(layout.lastTime)} without its end mark, so the program ` +
    `was killed or is still running. Events that it had not yet written are missing, up to 2 MB for each capability.${unflushed} ` +
    'Let it exit by itself, or run it with +RTS --eventlog-flush-interval=1.'
  );
}

export function lossWarnings(survey: Survey): Problem[] {
  const { losses, ending } = survey.layout;
  return [
    losses.length > 0 && damage(losses),
    ending === 'cut' && cut(survey),
    ending === 'extra' &&
      'More bytes follow the eventlog’s end mark, and were not read. Keep each run’s log in a file of its own.',
  ].flatMap((message) => (message ? { message } : []));
}
