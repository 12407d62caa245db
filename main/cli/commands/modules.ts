import type { Command } from 'commander';
import type { LoadedModule } from '../../../shared/contract.ts';
import { contentsOf, STATUS_TEXTS } from '../../../shared/text/modules.ts';
import { ALL, parseLimit } from '../options.ts';
import { omittedLine } from '../print/cells.ts';
import { type Column, table } from '../print/table.ts';
import { type Line, dim, yellow } from '../print/text.ts';
import { answerWith } from '../trace-command.ts';

const BUILD_ID_DIGITS = 12;

const COLUMNS: Column<LoadedModule>[] = [
  { title: 'Module', cell: ({ name }) => [name] },
  { title: 'Address', cell: ({ start }) => [dim(start)] },
  { title: 'Build ID', cell: ({ buildId }) => [dim(buildId?.slice(0, BUILD_ID_DIGITS) ?? '')] },
  { title: 'Has', cell: (module) => [contentsOf(module, module.unwindTables)] },
  {
    title: 'File',
    cell: ({ file, status }) => [file ?? (status === 'in-dump' ? dim : yellow)(STATUS_TEXTS[status])],
  },
];

/** Only what stacks pass through needs mending. */
function* notes({ debugFile, problem, inStacks }: LoadedModule): Generator<Line> {
  if (debugFile) yield [dim(`    Debug information: ${debugFile}`)];
  if (problem && inStacks) yield [dim(`    ${problem}`)];
}

export function addModulesCommand(program: Command): void {
  const command = program
    .command('modules')
    .description('the executable and libraries, and what was found for each')
    .option('--limit <N>', 'modules to show (default: all)', parseLimit);
  answerWith<{ limit?: number }>(command, 'threads', (trace, { limit = ALL }) => {
    const all = trace.modules();
    const modules = all.slice(0, limit);
    return {
      native: true,
      json: () => ({ modules: modules.values() }),
      *text() {
        yield [];
        yield* table(COLUMNS, modules, notes);
        yield* omittedLine(all.length - modules.length);
      },
    };
  });
}
