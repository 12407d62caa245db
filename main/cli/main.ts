import { Command, CommanderError } from 'commander';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { addCaptureCommand } from './commands/capture.ts';
import { addDiffCommand } from './commands/diff.ts';
import { addEntriesCommand } from './commands/entries.ts';
import { addExportCommand } from './commands/export.ts';
import { addHeapCommand } from './commands/heap.ts';
import { addInspectCommand } from './commands/inspect.ts';
import { addLibraryCommand } from './commands/library.ts';
import { addMemoryCommand } from './commands/memory.ts';
import { addModulesCommand } from './commands/modules.ts';
import { addNoteCommand } from './commands/note.ts';
import { addObjectsCommand } from './commands/objects.ts';
import { addRetainersCommand } from './commands/retainers.ts';
import { addSqlCommand } from './commands/sql.ts';
import { addStacksCommand } from './commands/stacks.ts';
import { addSummaryCommand } from './commands/summary.ts';
import { addTimelineCommand } from './commands/timeline.ts';
import { addTopCommand } from './commands/top.ts';
import { addTriageCommand } from './commands/triage.ts';
import { WRONG_CALL, fail } from './failure.ts';
import { addInputOptions } from './options.ts';
import { isClosedPipe } from './print/fixed-buffer.ts';
import { escapeControls } from './print/text.ts';
import { didYouMean } from './suggest.ts';
import { PROJECT_FOLDER, openWindow } from './window.ts';

const { version } = JSON.parse(readFileSync(join(PROJECT_FOLDER, 'package.json'), 'utf8')) as {
  version: string;
};

const program = new Command('stillframe')
  .description('Shows where every thread was, and what keeps memory alive, in a core dump or minidump.')
  .usage('[options] [FILE...]\n       stillframe COMMAND [options] FILE')
  .version(version)
  .argument('[FILE...]', 'open these in the window')
  .enablePositionalOptions()
  .helpCommand(true)
  .exitOverride()
  .configureOutput({ outputError: (text, write) => write(text.split('\n').map(escapeControls).join('\n')) })
  .action(openWindow);
addInputOptions(program);
addSummaryCommand(program);
addStacksCommand(program);
addTopCommand(program);
addTimelineCommand(program);
addModulesCommand(program);
addMemoryCommand(program);
addHeapCommand(program);
addObjectsCommand(program);
addRetainersCommand(program);
addInspectCommand(program);
addEntriesCommand(program);
addDiffCommand(program);
addTriageCommand(program);
addNoteCommand(program);
addExportCommand(program);
addSqlCommand(program);
addCaptureCommand(program);
addLibraryCommand(program);

/** Without this, `stillframe stack core` would open a window on two files. */
function refuseMistypedCommand(word = ''): void {
  const names = ['help', ...program.commands.map((command) => command.name())];
  if (!/^[a-z][a-z-]*$/i.test(word) || names.includes(word) || existsSync(word)) return;
  const advice = didYouMean(word, names) ?? 'See stillframe --help.';
  program.error(`error: '${word}' is neither a command nor a file. ${advice}`);
}

// A reader such as `head` may leave at any time, and that is no failure.
process.stdout.on('error', (error) => {
  if (!isClosedPipe(error)) fail('stillframe', error);
});
process.stderr.on('error', () => undefined);

async function run(): Promise<void> {
  refuseMistypedCommand(process.argv[2]);
  await program.parseAsync(process.argv, { from: 'node' });
}

run().catch((error: unknown) => {
  if (!(error instanceof CommanderError)) fail('stillframe', error);
  else if (error.exitCode !== 0) process.exitCode = WRONG_CALL;
});
