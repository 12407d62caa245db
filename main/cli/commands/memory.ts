import type { Command } from 'commander';
import type { MemoryRow, ProcessMemory, TraceInfo } from '../../../shared/contract.ts';
import { InputError } from '../../../shared/input/problems.ts';
import { formatBytes } from '../../../shared/text/format.ts';
import {
  KIND_TITLES,
  memoryText,
  notableResident,
  type PartTarget,
  partTarget,
  RESIDENT_NOTE,
} from '../../../shared/text/memory-parts.ts';
import { capturedResident } from '../../engine/capture/folder.ts';
import { bytesColumn, shareColumn } from '../print/cells.ts';
import { kindTotals, memoryBar, PATTERNS } from '../print/memory-bar.ts';
import { type Column, table } from '../print/table.ts';
import { type Line, dim } from '../print/text.ts';
import { wrap } from '../print/wrap.ts';
import { answerWith } from '../trace-command.ts';

const COMMANDS: Record<PartTarget, string> = {
  heap: 'heap',
  pinned: 'heap --area pinned',
  malloc: 'heap --area malloc',
  unreachable: 'heap --area unreachable',
  finalizing: 'heap --area finalizing',
  threads: 'stacks',
  modules: 'modules',
};

/** A kind, a part, or both where the kind has only one. */
interface Row {
  pattern: string;
  name: string;
  bytes: number;
  part?: MemoryRow;
}

export function addMemoryCommand(program: Command): void {
  const command = program.command('memory').description('where all of a dumped process’s memory is');
  answerWith(command, 'census', (trace) => {
    const info = trace.info();
    const { memory } = info;
    if (!memory)
      throw new InputError(
        'it does not have all of a process’s memory, as a core dump does. "stillframe summary" says what it holds.',
      );
    const measured = capturedResident(info.file);
    return {
      json: () => ({ ...memoryJson(memory), measuredResident: measured }),
      text: () => memoryLines(info, memory, measured),
    };
  });
}

export function memoryJson({ bytes, resident, rows }: ProcessMemory): object {
  return {
    bytes,
    resident,
    rows: rows.map(({ kind, name, bytes, resident }) => ({ kind, name, bytes, resident })),
  };
}

function rowsOf(memory: ProcessMemory): Row[] {
  return kindTotals(memory).flatMap(({ kind, bytes, parts }) => {
    const pattern = PATTERNS[kind];
    if (parts.length === 1) return [{ pattern, name: parts[0].name, bytes, part: parts[0] }];
    return [
      { pattern, name: KIND_TITLES[kind], bytes },
      ...parts.map((part, at) => ({
        pattern: '',
        name: `${at === parts.length - 1 ? '└' : '├'} ${part.name}`,
        bytes: part.bytes,
        part,
      })),
    ];
  });
}

function* memoryLines(info: TraceInfo, memory: ProcessMemory, measured: number | null): Generator<Line> {
  const hint = ({ part }: Row): Line => {
    const target = part && partTarget(part, info);
    return target ? [dim(COMMANDS[target])] : [];
  };
  const columns: Column<Row>[] = [
    bytesColumn('Bytes', ({ bytes }) => bytes),
    shareColumn(memory.bytes, ({ bytes }) => bytes),
    bytesColumn('Resident', ({ part }) => (part ? notableResident(part, memory) : null)),
    { cell: ({ pattern }) => [pattern] },
    { title: 'Part', cell: ({ name }) => [name] },
    { title: 'Command', cell: hint },
  ];
  yield* wrap([], [memoryText(memory)]);
  yield* [[], memoryBar(memory), [], ...table(columns, rowsOf(memory)), []];
  const kernel = measured === null ? '' : ` At the capture, the kernel counted ${formatBytes(measured)}.`;
  yield* wrap(
    [],
    [
      `${memory.isComplete ? 'About' : 'At least'} ${formatBytes(memory.resident)} of anonymous memory was resident.${kernel} `,
      dim(RESIDENT_NOTE),
    ],
  );
  for (const { subject, reason } of info.notExamined)
    if (subject === 'heap' || subject === 'native-memory') yield* wrap([], [dim(reason)]);
}
