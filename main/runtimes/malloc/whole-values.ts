import { isBlockSite, type Site, type StoredHeap } from '../../models/heap.ts';
import type { WholeValues } from '../../models/whole-values.ts';
import type { Memory } from '../../target/memory.ts';
import { HEADER } from './arenas.ts';

const isBlock = (site: Site): boolean => site.counted && isBlockSite(site);

/** What malloc was asked for is lost, so a block is given with all the bytes that it can hold. */
export function blockWholeValues(memory: Memory, stored: StoredHeap, earlier?: WholeValues): WholeValues {
  return {
    ...earlier,
    roleOf: (site) => (isBlock(site) ? 'storage' : (earlier?.roleOf(site) ?? null)),
    open(start, object) {
      const site = stored.siteOf(object);
      if (isBlock(site))
        return { encoding: 'bytes', pieces: [{ start, bytes: stored.cell('size', object) - HEADER / 2 }] };
      return isBlockSite(site) || site.rootName ? null : (earlier?.open(start, object) ?? null);
    },
    bytes: (start, length) => memory.bytes(start, length),
  };
}
