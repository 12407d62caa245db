// The frames of functions compiled with `gc "shadow-stack"`. The process has one chain, not one for each thread.
import { formatAddress, formatCount } from '../../../shared/text/format.ts';
import { InputError } from '../../../shared/input/problems.ts';
import { plainFrame } from '../../models/frames.ts';
import { Interner } from '../../models/interning.ts';
import type { Memory } from '../../target/memory.ts';
import { rangeAt } from '../../target/module.ts';
import type { Target } from '../../target/target.ts';
import { ListWalker, pointerAt, WORD } from '../../unwind/shadow/list.ts';
import { cutOf, type ShadowStack, threadHolding } from '../../unwind/shadow/stack.ts';

const ENTRY = { link: 0, map: 8, roots: 16, bytes: 16 };
const MAP = { rootCount: 0, metadataCount: 4, metadata: 8 };
/** LLVM names a frame map after its function. */
const MAP_PREFIX = '__gc_';
const MAX_ROOTS_SHOWN = 32;

/** Metadata can be anything, but front ends often put a name there. */
function functionOf({ memory, modules }: Target, map: number): string {
  const module = rangeAt(modules, map);
  const symbol = module?.symbols.around(map - module.bias).below;
  if (module && symbol?.address === map - module.bias && symbol.name.startsWith(MAP_PREFIX))
    return symbol.name.slice(MAP_PREFIX.length);
  const text =
    memory.i32(map + MAP.metadataCount) > 0 && memory.cString(pointerAt(memory, map + MAP.metadata));
  if (text && /^[\w$.:]{2,200}$/.test(text)) return text;
  return `frame map ${module ? `${module.name}+` : ''}${formatAddress(map - (module?.bias ?? 0))}`;
}

function rootText(memory: Memory, slot: number): string {
  if (!memory.has(slot, WORD)) return 'not in the dump';
  const value = memory.bytes(slot, WORD).readBigUInt64LE();
  if (value === 0n) return 'null';
  const object = pointerAt(memory, slot);
  const spelt = `0x${value.toString(16)}`;
  if (!memory.has(object, WORD)) return spelt;
  const first = memory.bytes(object, WORD).readBigInt64LE();
  const isSmall = BigInt.asIntN(32, first) === first;
  return `${spelt} → ${isSmall ? first : `0x${BigInt.asUintN(64, first).toString(16)}`}`;
}

function rootsOf(memory: Memory, entry: number, count: number): string[] {
  const shown = Array.from(
    { length: Math.min(count, MAX_ROOTS_SHOWN) },
    (_, root) => `root ${root}: ${rootText(memory, entry + ENTRY.roots + root * WORD)}`,
  );
  return count > shown.length ? [...shown, `and ${formatCount(count - shown.length)} more roots`] : shown;
}

export function readRootChain(target: Target): ShadowStack[] {
  const { memory, modules } = target;
  const variable = modules.find(({ record }) => record.isExecutable)?.addressOf('llvm_gc_root_chain') ?? null;
  if (variable === null) return [];
  if (!memory.has(variable)) throw new InputError('the dump does not hold the program’s variables.');
  const head = pointerAt(memory, variable);
  if (head === 0) return [];
  const thread = threadHolding(target, head);
  if (!thread) throw new InputError('their chain starts on no thread’s stack.');

  const { nodes, end } = new ListWalker(memory).walk(head, ENTRY);
  const mapOf = (entry: number): number => pointerAt(memory, entry + ENTRY.map);
  const damaged = nodes.findIndex((entry) => !memory.has(mapOf(entry), MAP.metadata));
  const names = new Interner<number, string>();
  const frames = (damaged < 0 ? nodes : nodes.slice(0, damaged)).map((entry) => {
    const map = mapOf(entry);
    const name = names.values[names.intern(map, () => functionOf(target, map))];
    const details = rootsOf(memory, entry, memory.i32(map + MAP.rootCount));
    return { record: plainFrame(name, { module: 'LLVM shadow stack', details }), address: entry };
  });
  return [{ thread, frames, cut: cutOf('shadow-stack', damaged < 0 ? end : 'damaged') }];
}
