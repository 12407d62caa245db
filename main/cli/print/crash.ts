// A crash, as text and as JSON.
import type { Crash, TraceQueries } from '../../../shared/contract.ts';
import { callersDoubt, isAtInstruction, PANICS_WITH } from '../../../shared/text/crashes.ts';
import { formatLocation } from '../../../shared/text/format.ts';
import { threadName } from '../../../shared/text/threads.ts';
import { frameJson } from './frames.ts';
import { bold, cyan, dim, type Line, red, yellow } from './text.ts';

export function crashJson(trace: TraceQueries): object | null {
  const crash = trace.crash();
  if (!crash) return null;
  const { thread, frame, through, panicPlace, functionPlace } = crash;
  return {
    ...crash,
    panicPlace: panicPlace && { file: panicPlace.file, line: panicPlace.line },
    functionPlace: functionPlace && { file: functionPlace.file, line: functionPlace.line },
    thread: thread?.id ?? null,
    frame: frame && frameJson(frame),
    through: through && frameJson(through),
  };
}

/** The lines are not wrapped, so that they can be searched for. A bar keeps them apart from our own. */
export function* messageLines(
  crash: Pick<Crash, 'message' | 'whyNoMessage'> | null,
  margin = '',
): Generator<Line> {
  const label = 'Message: ';
  if (crash?.whyNoMessage) yield [margin, dim(crash.whyNoMessage)];
  for (const [at, line] of crash?.message?.split('\n').entries() ?? [])
    yield [margin, at === 0 ? bold(label) : dim('│ '.padStart(label.length)), line];
}

/** The frames within a panic are those of deferred calls, and so are few. */
const MAX_PANIC_DEPTH = 100;

export function recoveredMessageLines(trace: TraceQueries, thread: number, margin: string): Generator<Line> {
  const detail = trace
    .frames({ thread, offset: 0, limit: MAX_PANIC_DEPTH })
    .rows.flatMap(({ details }) => details ?? [])
    .find((one) => one.startsWith(PANICS_WITH));
  return messageLines({ message: detail?.slice(PANICS_WITH.length) ?? null, whyNoMessage: null }, margin);
}

export function* crashLines(trace: TraceQueries): Generator<Line> {
  const crash = trace.crash();
  if (!crash) return;
  const { signal, meaning, faultAddress, exceptionType, panicPlace, endedBy, thread, frame, isGuess } = crash;
  const where = isAtInstruction(crash) ? 'in the instruction at' : 'at address';
  yield [red(signal), faultAddress === null ? '' : ` ${where} ${faultAddress}`, `: ${meaning}`];
  if (exceptionType !== null) yield [bold('Exception: '), exceptionType];
  if (panicPlace) yield [bold('Panicked at: '), cyan(`${panicPlace.file}:${panicPlace.line}`)];
  yield* messageLines(crash);
  if (thread && frame)
    yield [
      `${threadName(thread)}, ${isGuess ? 'perhaps ' : ''}in ${frame.name}`,
      ...(frame.location ? [' at ', cyan(formatLocation(frame.location))] : []),
      ...(crash.functionPlace ? [', which is entered at ', cyan(formatLocation(crash.functionPlace))] : []),
      isGuess ? yellow(' (a guess)') : '',
    ];
  const doubt = callersDoubt(crash);
  if (doubt) yield [yellow(doubt)];
  if (endedBy !== null) yield [dim(`A signal handler ran, and the process then ended with ${endedBy}`)];
}
