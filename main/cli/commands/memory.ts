import type { Command } from 'commander';
import { InputError } from '../../../shared/input/problems.ts';
import { answerWith } from '../trace-command.ts';

export function addMemoryCommand(program: Command): void {
  const command = program.command('memory').description('where all of a dumped process’s memory is');
  answerWith(command, 'census', (trace) => {
    const { memory } = trace.info();
    if (!memory)
      throw new InputError('it is not a core dump, so it does not have all of a process’s memory.');
    return {
      json: () => memory,
      text: () => memory.rows.map(({ name, bytes, resident }) => [`${name} ${bytes} ${resident}`]),
    };
  });
}
