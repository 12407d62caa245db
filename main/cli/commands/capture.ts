import { type Command, InvalidArgumentError } from 'commander';
import { formatBytes, formatDuration, plural } from '../../../shared/text/format.ts';
import type { Capture } from '../../engine/capture/capture.ts';
import { fail } from '../failure.ts';
import { type TraceOptions, addAnswerOptions } from '../options.ts';
import { say } from '../print/output.ts';
import { printAnswer, withTrace } from '../trace-command.ts';
import { summary } from './summary.ts';

interface Options extends TraceOptions {
  output?: string;
}

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

export function addCaptureCommand(program: Command): void {
  const command = program
    .command('capture')
    .description('dump a running process with gcore, then summarise it')
    .argument('<PID>', 'the process, as this machine numbers it; it pauses while it is dumped', parsePid)
    .option('-o, --output <OUT>', 'the new folder to make (default: NAME-PID-TIME)');
  addAnswerOptions(command).action(async (pid: number) => {
    const options = command.optsWithGlobals<Options>();
    const made = await captureUntilInterrupted(pid, options.output);
    if (!made) return;
    const { core, bytes, files, pauses, warnings } = made;
    const paused = pauses.reduce((sum, pause) => sum + pause, 0);
    say([`Saved ${core} and ${plural(files, 'program file')}, ${formatBytes(bytes)} in all.`]);
    say([
      pauses.length === 1
        ? `The process was paused for about ${formatDuration(paused)}.`
        : `The process was paused ${pauses.length} times, for about ${formatDuration(paused)} in all.`,
    ]);
    say(['The folder opens on any machine. It holds all that the process had in memory, secrets included.']);
    await withTrace(core, 'findings', options, (trace) =>
      printAnswer(core, trace, options, (queries) => {
        const answer = summary(queries);
        return { ...answer, warnings, json: () => ({ core, pauses, ...answer.json() }) };
      }),
    );
  });
}

function parsePid(text: string): number {
  if (!/^[1-9]\d{0,9}$/.test(text)) throw new InvalidArgumentError('Give the number of a process.');
  return Number(text);
}

async function captureUntilInterrupted(pid: number, folder: string | undefined): Promise<Capture | null> {
  const { capture } = await import('../../engine/capture/capture.ts');
  const interruption = new AbortController();
  const interrupt = (signal: NodeJS.Signals): void => interruption.abort(signal);
  for (const signal of SIGNALS) process.on(signal, interrupt);
  try {
    return await capture(pid, {
      folder,
      signal: interruption.signal,
      onStart: ({ name, memoryBytes }) =>
        say([
          `Process ${pid} (${name}) will pause while about ${formatBytes(memoryBytes)} are dumped, then go on.`,
        ]),
      onRetry: (dump, most) =>
        say([
          `The dump landed in a garbage collection, so the process will pause again (${dump} of at most ${most}).`,
        ]),
    });
  } catch (error) {
    if (interruption.signal.aborted) say(['Interrupted. The process was let go, and nothing was kept.']);
    else fail(`process ${pid}`, error);
    return null;
  } finally {
    for (const signal of SIGNALS) process.off(signal, interrupt);
    // Ending by the signal tells a calling script to stop too.
    if (interruption.signal.aborted) process.kill(process.pid, interruption.signal.reason as NodeJS.Signals);
  }
}
