// Sorts roots into those of the whole heap and those that a thread holds.
import { IntList } from '../../models/columns.ts';
import type { Dump } from './dump.ts';
import { NO_OBJECT } from './id-index.ts';
import { ROOT_KINDS, SYSTEM_CLASS_ROOT } from './sub-records.ts';
import type { JavaThread } from './threads.ts';

/** Pairs of an object and the tag of its root record. */
export type Held = IntList;

export interface ThreadRoots {
  thread: JavaThread;
  /** By the depth of the frame that holds them, or `NO_FRAME`. */
  locals: Map<number, Held>;
}

export const NO_FRAME = -1;

export interface SortedRoots {
  global: Held;
  /** In the order of their objects. */
  threads: ThreadRoots[];
}

export function sortRoots({ roots, index, classes, firstClass }: Dump, threads: JavaThread[]): SortedRoots {
  const global = new IntList();
  const withObject = threads.filter(({ object }) => object !== NO_OBJECT && object < firstClass);
  const byObject = new Map(withObject.map((thread) => [thread.object, { thread, locals: new Map() }]));
  const bySerial = new Map<number, ThreadRoots | undefined>(
    withObject.map(({ serial, object }) => [serial, byObject.get(object)]),
  );
  roots.id.forEach((id, root) => {
    const [object, tag] = [index.find(id), roots.tag.values[root]];
    if (object === NO_OBJECT) return;
    const holder = ROOT_KINDS.get(tag)?.isLocal && bySerial.get(roots.threadSerial.values[root] >>> 0);
    if (!holder) return global.pushPair(object, tag);
    const stated = roots.detail.values[root];
    const depth = stated >= 0 && stated < holder.thread.frames.length ? stated : NO_FRAME;
    const held = holder.locals.get(depth) ?? new IntList();
    held.pushPair(object, tag);
    holder.locals.set(depth, held);
  });
  // The boot loader's classes are never unloaded, whether or not the dump says so.
  if (!roots.tag.toColumn().includes(SYSTEM_CLASS_ROOT)) {
    for (const { dump, name, index: own } of classes.all) {
      if (dump.loaderId === 0 && dump.start !== 0 && !name.endsWith('[]'))
        global.pushPair(firstClass + own, SYSTEM_CLASS_ROOT);
    }
  }
  return { global, threads: [...byObject.values()].sort((a, b) => a.thread.object - b.thread.object) };
}
