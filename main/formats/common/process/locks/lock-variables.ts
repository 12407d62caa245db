// Names a lock after the variable that it is, is a part of, or is reached from.
import { containerOf } from '../../../../debuginfo/containers/containers.ts';
import { demangle } from '../../../../debuginfo/demangle.ts';
import { isPointer, type Type } from '../../../../debuginfo/dwarf/type.ts';
import { runDemangler } from '../../../../debuginfo/demangler.ts';
import { PF_W, PT_LOAD } from '../../../../debuginfo/elf.ts';
import { fieldAt } from '../../../../runtimes/malloc/typing/field-names.ts';
import { rangeAt } from '../../../../target/module.ts';
import type { LoadedImage, Target } from '../../../../target/target.ts';
import { type Global, globalsAt } from './globals.ts';

/** How far into an object or a vector a lock is looked for. */
const MAX_OFFSET = 2 ** 16;
const MAX_CLASS_BYTES = 2 ** 12;
/** These bound the work, since `stacks` must stay quick on a large program. */
const MAX_SCANNED_BYTES = 2 ** 23;
const MAX_POINTERS = 256;
const MAX_STORAGE = 64;
const MAX_DWARF_BYTES = 2 ** 25;
const MAX_SEARCHED_LOCKS = 64;

export interface LockVariable {
  /** `accounts[2].lock`, `cache->lock`, `Service::guard`. */
  text: string;
  /** `part`: the lock is somewhere inside it. `field`: it is a class's field, in whichever object. */
  relation: 'same' | 'part' | 'field';
}

/** The field of a type that is a lock of the C library's, or wraps one. Empty if the type itself is. */
function lockField(type: Type, offset: number): string | null {
  if (offset < 0 || offset >= (type.size() ?? 0)) return null;
  const field = fieldAt(type, offset);
  const isLock = field.offset === 0 && field.type?.parts().members.some(({ name }) => name === '__size');
  return isLock ? field.name : null;
}

const joined = (outer: string, field: string): string =>
  outer + (field === '' || field.startsWith('[') ? '' : '.') + field;

const typeOf = ({ image, start }: Global): Type | null =>
  image.debug?.types()?.globalAt(start - image.bias, MAX_DWARF_BYTES)?.type ?? null;

const nameOf = ({ symbol }: Global): string => demangle(symbol).short.replace(/\.\d+$/, '');

function inGlobal(global: Global, address: number, sizes: number[]): LockVariable {
  const [name, offset] = [nameOf(global), address - global.start];
  const type = sizes.length > 0 ? typeOf(global) : null;
  const field = type && lockField(type, offset);
  if (field !== null) return { text: joined(name, field), relation: 'same' };
  return { text: name, relation: offset === 0 && sizes.includes(global.size) ? 'same' : 'part' };
}

/** Through the pointer, smart pointer or vector that has the word at `slot`. */
function behindGlobal({ memory }: Target, global: Global, slot: number, lock: number): string | null {
  const outer = typeOf(global);
  if (!outer) return null;
  const { name, type, offset } = fieldAt(outer, slot - global.start);
  const holder = joined(nameOf(global), name);
  const through = (pointee: Type | null, start: number): string | null => {
    const field = pointee && lockField(pointee, lock - start);
    if (field === null) return null;
    return field === ''
      ? `*${holder}`
      : field.startsWith('[')
        ? `(*${holder})${field}`
        : `${holder}->${field}`;
  };
  if (type && isPointer(type)) return through(type.target(), memory.word(slot));
  const container = type && containerOf(type);
  if (!container || (container.kind !== 'pointer' && container.noun !== 'vector')) return null;
  let [found, stores] = [null as string | null, 0];
  container.walk(memory, slot - offset, {
    storage: () => ++stores <= MAX_STORAGE,
    pointer: (pointee, start) => (found ??= through(pointee, start)),
    values(element, start, count) {
      const size = element.size();
      if (container.kind === 'pointer') found ??= through(element, start);
      else if (size && lock >= start && lock < start + count * size) {
        const field = lockField(element, (lock - start) % size);
        if (field !== null) found ??= joined(`${holder}[${Math.floor((lock - start) / size)}]`, field);
      }
    },
    erased: () => undefined,
  });
  return found;
}

/** The words of a module's variables that point at one of `locks`, or shortly before. */
function slotsNear({ memory }: Target, { segments, bias }: LoadedImage, locks: number[]): number[] {
  const slots: number[] = [];
  const [lowest, highest] = [Math.min(...locks) - MAX_OFFSET, Math.max(...locks)];
  for (const { type, flags, address, memorySize } of segments) {
    if (type !== PT_LOAD || !(flags & PF_W)) continue;
    const start = Math.ceil((bias + address) / 8) * 8;
    const end = start + Math.min(memorySize, memory.extent(start), MAX_SCANNED_BYTES);
    for (let slot = start; slot < end && slots.length < MAX_POINTERS; slot += 8) {
      const word = memory.word(slot);
      if (word > lowest && word <= highest && locks.some((lock) => isNear(word, lock))) slots.push(slot);
    }
  }
  return slots;
}

const isNear = (pointer: number, lock: number): boolean => pointer <= lock && lock - pointer < MAX_OFFSET;

/** An object with virtual functions starts with a pointer into the vtable of its class. */
function inClass(target: Target, lock: number): string | null {
  const { memory, images } = target;
  const starts = Array.from({ length: MAX_CLASS_BYTES / 8 }, (_, words) => lock - 8 * words).filter(
    (start) => memory.has(start, 8) && rangeAt(images, memory.word(start)),
  );
  const vtables = globalsAt(
    target,
    starts.map((start) => memory.word(start)),
  );
  for (const start of starts) {
    const vtable = vtables.get(memory.word(start));
    // The vtable of a second base says how far into the object that base is.
    if (!vtable?.symbol.startsWith('_ZTV') || memory.word(memory.word(start) - 16) !== 0) continue;
    const name = runDemangler(`_Z${vtable.symbol.slice('_ZTV'.length)}`);
    const type = vtable.image.debug?.types()?.classNamed(name, MAX_DWARF_BYTES);
    const field = type && lockField(type, lock - start);
    if (field) return `${name}::${field}`;
  }
  return null;
}

function onHeap(target: Target, locks: number[], names: Map<number, LockVariable>): void {
  // Opening a module's DWARF is slow, and the C library's variables lead to no lock of the program's.
  const described = target.images.filter(({ name, debug }) => debug && !/^(?:libc[.-]|ld-)/.test(name));
  const slots = described.flatMap((image) => slotsNear(target, image, locks));
  const globals = globalsAt(target, slots);
  for (const lock of locks) {
    const text = globals
      .entries()
      .filter(([slot]) => isNear(target.memory.word(slot), lock))
      .map(([slot, global]) => behindGlobal(target, global, slot, lock))
      .find(Boolean);
    const field = text ? null : inClass(target, lock);
    if (text) names.set(lock, { text, relation: 'same' });
    else if (field) names.set(lock, { text: field, relation: 'field' });
  }
}

/** By address. `locks` has the sizes of the lock that may start at each address, and none for a mere futex word. */
export function lockVariables(target: Target, locks: Map<number, number[]>): Map<number, LockVariable> {
  const names = new Map<number, LockVariable>();
  for (const [address, global] of globalsAt(target, [...locks.keys()]))
    names.set(address, inGlobal(global, address, locks.get(address) ?? []));
  const others = [...locks.keys()].filter((address) => locks.get(address)?.length && !names.has(address));
  if (others.length > 0) onHeap(target, others.slice(0, MAX_SEARCHED_LOCKS), names);
  return names;
}
