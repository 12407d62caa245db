import { InputError } from '../../../../shared/problems.ts';
import type { Memory } from '../../../target/memory.ts';
import type { Module } from '../../../target/module.ts';
import { Closures } from '../closures.ts';
import { InfoTables, readInfoTable } from '../info-tables.ts';
import { layoutFor, VERSIONS, WORD } from '../layout.ts';
import type { Generations } from './generations.ts';

const MAX_COMMENT_BYTES = 1 << 20;

/** The compiler names itself in `.comment`, which survives stripping. */
export function statedVersion(modules: Module[]): string | null {
  for (const { elf } of modules) {
    const section = elf.section('.comment');
    const comment =
      section && section.size < MAX_COMMENT_BYTES ? elf.contents(section).toString('latin1') : '';
    const version = /\bGHC (\d+\.\d+[\d.]*)/.exec(comment)?.[1];
    if (version) return version;
  }
  return null;
}

export function unknownLayout(version: string | null): InputError {
  const known = VERSIONS.map(({ series }) => series).join(', ');
  const runtime = version ? `the runtime of GHC ${version}` : 'its GHC runtime';
  return new InputError(`${runtime} has an unknown layout. Stillframe reads GHC ${known}.`);
}

function threadFits(closures: Closures, tso: number, isCode: (address: number) => boolean): boolean {
  const { memory, layout } = closures;
  const { thread } = layout;
  // A capability starts with three pointers to code.
  const capability = memory.word(tso + layout.headerBytes + thread.capability);
  const label = closures.field(tso, thread.label);
  return (
    closures.typeName(closures.field(tso, thread.stack)) === 'STACK' &&
    [0, 1, 2].every((index) => isCode(memory.word(capability + index * WORD))) &&
    (label === 0 || closures.typeName(label) === 'ARR_WORDS') &&
    [thread.transaction, thread.pendingExceptions, thread.blockingQueues].every((offset) =>
      closures.isClosure(closures.field(tso, offset)),
    )
  );
}

/** Tries each known layout, profiled or not, on the threads that `threadLists` start with. */
export function detectLayout(
  memory: Memory,
  { threaded, collecting, threadLists }: Generations,
  version: string | null,
  isCode: (address: number) => boolean,
): Closures {
  const versions = VERSIONS.filter(
    ({ series }) => version === null || `${version}.`.startsWith(`${series}.`),
  );
  for (const candidate of versions) {
    for (const profiled of [false, true]) {
      const layout = layoutFor(candidate, threaded, profiled);
      const infos = new InfoTables((address) =>
        isCode(address) ? readInfoTable(memory, layout, address) : null,
      );
      const closures = new Closures(memory, layout, infos, collecting);
      const threads = threadLists
        .map((head) => closures.follow(head))
        .filter((tso) => closures.typeName(tso) === 'TSO');
      if (threads.some((tso) => threadFits(closures, tso, isCode))) return closures;
    }
  }
  throw unknownLayout(version);
}
