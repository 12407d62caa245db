// What the runtime attaches to objects: finalizers, cleanups, weak pointers' handles, and the heap profile's samples.
import type { GoCall } from '../../../debuginfo/go/pclntab.ts';
import { memoize } from '../../../models/memoize.ts';
import { type GoProcess, WORD } from '../process.ts';
import type { Spans } from './spans.ts';

/** No descriptor has a profile's bucket. */
const BUCKET = { depth: 40, stack: 48 };
const MAX_SAMPLE_DEPTH = 128;
/** Offsets in the global that lists the blocks of a queue, and in each block. */
const FINALIZER_QUEUE = { symbol: 'runtime.allfin', head: 0, link: 0, first: 24, end: 4064 };
const CLEANUP_QUEUE = { symbol: 'runtime.gcCleanups', head: 128, link: 16, first: 32, end: 512 };
/** A queued finalizer, and one that is still attached, have the type of the pointer to their object. */
const FINALIZER = { object: 8, type: 32, bytes: 40, attachedType: 24 };

export interface Attached {
  name: 'finalizer' | 'cleanup' | 'weak pointer';
  /** The address of the object that it is attached to. */
  object: number;
  /** What it keeps alive. */
  pointer: number;
  isClosure: boolean;
}

export interface Specials {
  /** These two are by slot. */
  attached: Map<number, Attached[]>;
  /** The call that allocated a sampled object: the innermost outside the standard library, if there is one. */
  sampled: Map<number, GoCall>;
  /** The words of the finalizers and cleanups that are due, and have yet to run. */
  queued: number[];
  /** The objects with finalizers, each with the descriptor of a pointer to it. */
  finalized: [object: number, type: number][];
}

/** In the order of their numbers. */
function kindsOf(minor: number): (Attached['name'] | 'profile' | null)[] {
  if (minor === 22) return [null, 'finalizer', 'profile'];
  const kinds = ['finalizer', 'weak pointer', 'profile', null, null, 'cleanup'] as const;
  return minor < 25 ? [null, ...kinds] : [null, null, ...kinds];
}

function allocatingCall(process: GoProcess, bucket: number): GoCall | undefined {
  const { memory, table, image } = process;
  const calls = Array.from(
    { length: Math.min(memory.word(bucket + BUCKET.depth), MAX_SAMPLE_DEPTH) },
    (_, at) => {
      const pc = memory.word(bucket + BUCKET.stack + at * WORD) - 1;
      const func = process.functionAt(pc);
      return func ? table.callsAt(func, pc - image.bias).filter(({ line }) => line !== null) : [];
    },
  ).flat();
  return (
    calls.find(({ isStandard }) => !isStandard) ??
    calls.find(({ name }) => !/^(?:runtime\.|internal\/)/.test(name))
  );
}

export function readSpecials(process: GoProcess, spans: Spans): Specials {
  const { memory, types, minor } = process;
  const fields = types.offsets('special', 'next', 'offset', 'kind');
  const [kinds, body] = [kindsOf(minor), (fields.kind & -WORD) + WORD];
  const callOf = memoize(Infinity, (bucket: number) => allocatingCall(process, bucket));
  const specials: Specials = { attached: new Map(), sampled: new Map(), ...readQueues(process) };
  for (const span of spans.all) {
    const records = new Set([memory.word(span.record + spans.fields.specials)]);
    for (const record of records) {
      if (record === 0) break;
      records.add(memory.word(record + fields.next));
      const at = record + fields.offset;
      const object = span.start + (fields.kind - fields.offset < WORD ? memory.u16(at) : memory.word(at));
      const [name, slot] = [kinds.at(memory.u8(record + fields.kind)), spans.slotAt(object)];
      if (!name || slot < 0) continue;
      if (name === 'profile') {
        const call = callOf(memory.word(record + body));
        if (call) specials.sampled.set(slot, call);
        continue;
      }
      if (name === 'finalizer')
        specials.finalized.push([object, memory.word(record + body + FINALIZER.attachedType)]);
      const attached = specials.attached.get(slot) ?? [];
      specials.attached.set(slot, attached);
      // From 1.26, a cleanup has a wrapper, its function and its argument.
      for (let word = 0; word < (name === 'cleanup' && minor >= 26 ? 3 : 1); word++) {
        const pointer = memory.word(record + body + word * WORD);
        attached.push({ name, object, pointer, isClosure: name !== 'weak pointer' && word < 2 });
      }
    }
  }
  return specials;
}

/** The words in the blocks of a queue, whose entries are cleared once they have run. Only symbols tell where it is. */
function queueBlocks({ memory, image, target }: GoProcess, queue: typeof FINALIZER_QUEUE): number[][] {
  const { symbol, head, link, first, end } = queue;
  const global = image.module?.addressOf(symbol);
  // The head comes after some padding to cache lines.
  const blocks = new Set(
    global ? [memory.word(global + head * (target.architecture.linkRegister ? 2 : 1))] : [],
  );
  for (const block of blocks) if (block !== 0) blocks.add(memory.word(block + link));
  blocks.delete(0);
  return Array.from(blocks, (block) =>
    Array.from({ length: (end - first) / WORD }, (_, at) => memory.word(block + first + at * WORD)),
  );
}

function readQueues(process: GoProcess): Pick<Specials, 'queued' | 'finalized'> {
  const finalizers = queueBlocks(process, FINALIZER_QUEUE).flat();
  const finalized: Specials['finalized'] = [];
  for (let at = 0; at < finalizers.length; at += FINALIZER.bytes / WORD)
    finalized.push([finalizers[at + FINALIZER.object / WORD], finalizers[at + FINALIZER.type / WORD]]);
  return { queued: finalizers.concat(queueBlocks(process, CLEANUP_QUEUE).flat()), finalized };
}
