// What points at blocks from outside them: globals, threads, and memory that nothing explains.
import type { Category } from '../../../shared/contract.ts';
import { code } from '../../../shared/text/names.ts';
import { demangle } from '../../debuginfo/demangle.ts';
import { IntList } from '../../models/columns.ts';
import { plainSite, type Site } from '../../models/heap.ts';
import type { AddressRange } from '../../target/module.ts';
import type { LoadedImage, Target } from '../../target/target.ts';
import type { ThreadMemory } from '../../target/thread-memory.ts';
import { type Blocks, NO_BLOCK, Pointers } from './blocks.ts';

/** Without symbols, pointers that lie this close are taken for one variable, as those of a container do. */
const MAX_GAP_BYTES = 64;
const MAX_UNNAMED = 2000;

export interface Root {
  site: Site;
  /** Of a global. Otherwise 0. */
  address: number;
  pointers: Pointers;
  /** Of a global that has a symbol. */
  image?: LoadedImage;
}

export function rootSite(name: string, category: Category, rootName: string | null = null): Site {
  return { ...plainSite(name), category, typeFullName: 'ROOTS', counted: false, retainer: name, rootName };
}

export function pointersIn(blocks: Blocks, ranges: (AddressRange | null)[]): Pointers {
  const pointers = new Pointers();
  for (const range of ranges) if (range) blocks.scan(range.start, range.end, pointers);
  return pointers;
}

export function pointersTo(blocks: Blocks, addresses: Iterable<number>, pointers = new Pointers()): Pointers {
  for (const address of addresses) {
    const block = blocks.at(address);
    if (block === NO_BLOCK) continue;
    pointers.block.push(block);
    pointers.slot.push(0);
  }
  return pointers;
}

function globalSite(image: LoadedImage, stated: number, symbol: string | undefined): Site {
  const offset = `${image.name}+0x${stated.toString(16)}`;
  const { full, short: numbered } = symbol === undefined ? { full: offset, short: offset } : demangle(symbol);
  // gcc numbers the static variables of C's functions.
  const short = numbered.replace(/\.\d+$/, '');
  const phrase = symbol === undefined ? `the static data at ${code(offset)}` : `the global ${code(short)}`;
  return {
    ...rootSite(short, 'global', phrase),
    fullName: full,
    typeFullName: 'GLOBAL',
    typeName: 'global',
    mergeKey: `${image.name} ${full}`,
    module: image.name,
  };
}

/** By address: the first of its run. The gap that ends a run widens until there are few enough. */
function runStarts(addresses: number[], gap = MAX_GAP_BYTES): Map<number, number> {
  const starts = new Map<number, number>();
  let [start, runs] = [0, 0];
  addresses.forEach((address, at) => {
    if (at === 0 || address - addresses[at - 1] > gap) [start, runs] = [address, runs + 1];
    starts.set(address, start);
  });
  return runs > MAX_UNNAMED ? runStarts(addresses, gap * 8) : starts;
}

/** One root for each variable of a module that points at a block. */
export function globalsOf(image: LoadedImage, data: AddressRange[], blocks: Blocks): Root[] {
  const [stated, targets] = [[] as number[], new IntList()];
  for (const range of data) {
    const { block, slot } = pointersIn(blocks, [range]);
    for (let at = 0; at < block.length; at++) {
      stated.push(range.start + slot.values[at] * 8 - image.bias);
      targets.push(block.values[at]);
    }
  }
  if (stated.length === 0) return [];
  const symbols = image.debug?.variablesAt(stated) ?? [];
  const runs = runStarts(stated.filter((_, at) => !symbols[at]));
  const roots = new Map<number, Root>();
  stated.forEach((address, at) => {
    const start = symbols[at]?.address ?? runs.get(address) ?? address;
    let root = roots.get(start);
    if (!root) {
      const site = globalSite(image, start, symbols[at]?.name);
      root = { site, address: start + image.bias, pointers: new Pointers(), ...(symbols[at] && { image }) };
      roots.set(start, root);
    }
    root.pointers.block.push(targets.values[at]);
    root.pointers.slot.push((address - start) >> 3);
  });
  return [...roots.values()];
}

function threadRoot({ thread }: ThreadMemory, noun: string, nouns: string, pointers: Pointers): Root {
  const name = `${noun} of native thread ${thread.id}`;
  const mergeKey = `the ${nouns} of native threads`;
  return {
    site: { ...rootSite(name, 'frame', `the ${name}`), mergeKey, retainer: mergeKey },
    address: 0,
    pointers,
  };
}

export const threadLocalsOf = (thread: ThreadMemory, blocks: Blocks): Root =>
  threadRoot(thread, 'thread-local storage', 'thread-local variables', pointersIn(blocks, [thread.locals]));

export function stackOf({ architecture }: Target, thread: ThreadMemory, blocks: Blocks): Root {
  const registers = architecture.dwarfRegisters.map((name) => thread.thread.registers[name]);
  return threadRoot(
    thread,
    'stack',
    'stacks',
    pointersTo(blocks, registers, pointersIn(blocks, [thread.frames])),
  );
}
