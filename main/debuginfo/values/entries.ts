// Some of the values in a standard container. A local that is not initialised yet can hold anything.
import type { Container, ContainerVisitor } from '../containers/container.ts';
import type { Type } from '../dwarf/type.ts';
import { isInMemory, type Value, type ValueMemory } from './value-memory.ts';

export interface Entry {
  key: Value | null;
  value: Value;
}

const CHECKED_VALUES = 8;
/** An address that is taken for a count is larger. */
const MAX_COUNT = 2 ** 40;

/** Ends a walk that has found enough. */
class Enough extends Error {}

class Collector implements ContainerVisitor {
  readonly found: Value[] = [];
  private readonly memory: ValueMemory;
  private readonly seen = new Set<number>();
  private skipped: number;
  private readonly wanted: number;

  constructor(memory: ValueMemory, skipped: number, wanted: number) {
    [this.memory, this.skipped, this.wanted] = [memory, skipped, wanted];
  }

  storage(_role: string, start: number, bytes: number): boolean {
    // A cut or filtered dump can lack the end of a buffer.
    if (this.seen.has(start) || !isInMemory(start) || this.memory.extent(start) < Math.min(bytes, 1))
      return false;
    this.seen.add(start);
    return true;
  }

  values(type: Type, address: number, count: number): void {
    const first = Math.min(this.skipped, count);
    this.skipped -= first;
    for (let at = first; at < count; at++)
      if (this.found.push({ type, address: address + at * (type.size() ?? 0) }) >= this.wanted)
        throw new Enough();
  }

  pointer(type: Type, address: number): void {
    if (isInMemory(address)) this.values(type, address, 1);
  }

  erased(): void {}
}

export function entriesOf(
  memory: ValueMemory,
  container: Container,
  address: number,
  offset: number,
  limit: number,
): Entry[] {
  const step = container.kind === 'map' ? 2 : 1;
  const collector = new Collector(memory, step * offset, step * limit);
  try {
    if (limit > 0) container.walk(memory, address, collector);
  } catch (error) {
    if (!(error instanceof Enough)) throw error;
  }
  const { found } = collector;
  return Array.from({ length: Math.floor(found.length / step) }, (_, at) => ({
    key: step === 2 ? found[2 * at] : null,
    value: found[step * at + step - 1],
  }));
}

/** A container must lead to its first few values. */
export function isSound(
  memory: ValueMemory,
  container: Container,
  address: number,
  count: number | null,
): boolean {
  if (count === null || count === 0) return true;
  if (!Number.isInteger(count) || count < 0 || count > MAX_COUNT) return false;
  const wanted = Math.min(count, CHECKED_VALUES);
  return container.value === null || entriesOf(memory, container, address, 0, wanted).length === wanted;
}
