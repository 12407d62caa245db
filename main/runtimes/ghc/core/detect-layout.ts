import { InputError, type Problem } from '../../../../shared/input/problems.ts';
import type { Elf } from '../../../debuginfo/elf.ts';
import type { Memory } from '../../../target/memory.ts';
import type { Module } from '../../../target/module.ts';
import { Closures } from '../closures.ts';
import { InfoTables, readInfoTable } from '../info-tables.ts';
import { type IpeFormat, type Layout, layoutFor, type VersionLayout, VERSIONS, WORD } from '../layout.ts';
import type { Generations } from './generations.ts';

const MAX_COMMENT_BYTES = 1 << 20;

/** The compiler names itself in the names of its libraries and in `.comment`, which plain `strip` leaves. */
export function statedVersion(modules: Module[]): string | null {
  for (const { elf, name } of modules) {
    const section = elf.section('.comment');
    const comment =
      section && section.size < MAX_COMMENT_BYTES ? elf.contents(section).toString('latin1') : '';
    const match = /\bGHC (\d+(?:\.\d+)+)/.exec(comment) ?? /^libHS.*-ghc(\d+(?:\.\d+)+)/.exec(name);
    if (match) return match[1];
  }
  return null;
}

const INTERNAL_ERROR = '\0    (GHC version %s for %s)';
const MAX_CONSTANTS_BYTES = 1 << 28;

/**
 * Debian's packages lose `.comment`, but the runtime's message for internal errors has the version too. That string
 * comes just before the message, unless the linker has merged it with an equal one elsewhere.
 */
export function versionInRuntime(elf: Elf): string | null {
  const section = elf.section('.rodata');
  if (!section || section.size > MAX_CONSTANTS_BYTES) return null;
  const constants = elf.contents(section).toString('latin1');
  const message = constants.lastIndexOf(INTERNAL_ERROR);
  if (message < 0) return null;
  const all = [...constants.matchAll(/\0(\d+\.\d+)(?:\.\d+){1,2}(?=\0)/g)];
  const adjacent = all.filter(({ index, 0: text }) => index + text.length === message);
  const known = all.filter(([, stem]) => VERSIONS.some(({ series }) => series === stem));
  const [version, other] = new Set((adjacent.length > 0 ? adjacent : known).map(([text]) => text.slice(1)));
  return version && !other ? version : null;
}

const READABLE = `Stillframe reads GHC ${VERSIONS.map(({ series }) => series).join(', ')}.`;

export function unknownLayout(version: string | null): InputError {
  const runtime = version ? `the runtime of GHC ${version}` : 'its GHC runtime';
  return new InputError(`${runtime} has an unknown layout. ${READABLE}`);
}

/** The layouts that a program may have, likeliest first. Refuses a series that there are no data for. */
export function layoutsOf(version: string | null): VersionLayout[] {
  if (version === null) return VERSIONS.toSorted((a, b) => Number(b.wasRun) - Number(a.wasRun));
  const stated = VERSIONS.find(({ series }) => `${version}.`.startsWith(`${series}.`));
  if (!stated) throw new InputError(`the program was built with GHC ${version}. ${READABLE}`);
  // A fix that moves a thread's fields can reach an older series in a minor release.
  const others = new Set(VERSIONS.map(({ thread }) => thread).filter((thread) => thread !== stated.thread));
  return [stated, ...[...others].map((thread) => ({ ...stated, thread, wasRun: false }))];
}

/** A short node of 9.4 can pass for one of 9.6, so only series that have the thread that was found count. */
export function ipeFormatsOf(candidates: VersionLayout[], found: VersionLayout): IpeFormat[] {
  return candidates.filter(({ thread }) => thread === found.thread).flatMap(({ ipe }) => ipe);
}

function capabilityFits(closures: Closures, at: number, isCode: (address: number) => boolean): boolean {
  const { memory } = closures;
  const { capability } = closures.layout;
  // It starts with three pointers to code. An empty run queue is a static closure.
  return (
    [0, 1, 2].every((index) => isCode(memory.word(at + index * WORD))) &&
    memory.u8(at + capability.inHaskell) <= 1 &&
    closures.isClosure(closures.pointerAt(at + capability.runQueue))
  );
}

function threadFits(closures: Closures, tso: number, isCode: (address: number) => boolean): boolean {
  const { memory, layout } = closures;
  const { thread } = layout;
  const label = thread.label === null ? 0 : closures.field(tso, thread.label);
  const isRecord = (closure: number): boolean =>
    closures.isClosure(closure) && closures.typeName(closure) !== 'ARR_WORDS';
  return (
    closures.typeName(closures.field(tso, thread.stack)) === 'STACK' &&
    capabilityFits(closures, memory.word(tso + layout.headerBytes + thread.capability), isCode) &&
    (label === 0 || closures.typeName(label) === 'ARR_WORDS') &&
    [thread.transaction, thread.pendingExceptions, thread.blockingQueues].every((offset) =>
      isRecord(closures.field(tso, offset)),
    )
  );
}

/** Tries each possible layout, profiled or not, on the threads that `threadLists` start with. */
export function detectLayout(
  memory: Memory,
  { threaded, collecting, threadLists }: Generations,
  version: string | null,
  isCode: (address: number) => boolean,
  findLabels: () => Map<number, string>,
): Closures {
  const closuresOf = (layout: Layout): Closures => {
    const infos = new InfoTables((address) =>
      isCode(address) ? readInfoTable(memory, layout, address) : null,
    );
    return new Closures(memory, layout, infos, collecting);
  };
  for (const candidate of layoutsOf(version)) {
    for (const profiled of [false, true]) {
      const closures = closuresOf(layoutFor(candidate, threaded, profiled));
      const threads = threadLists
        .map((head) => closures.follow(head))
        .filter((tso) => closures.typeName(tso) === 'TSO');
      if (!threads.some((tso) => threadFits(closures, tso, isCode))) continue;
      return candidate.thread.label === null
        ? closuresOf({ ...closures.layout, labelsById: findLabels() })
        : closures;
    }
  }
  throw unknownLayout(version);
}

export function layoutWarnings({ series, wasRun }: Layout, version: string | null): Problem[] {
  if (version === null) {
    const message = `The program does not say which GHC built it. Its runtime has the shape of GHC ${series}'s, and was read as that.`;
    return [{ message }];
  }
  if (wasRun) return [];
  const message = `The layout of GHC ${version} was taken from GHC's source, and has not been tried on a real dump. This one fits it.`;
  return [{ message }];
}
