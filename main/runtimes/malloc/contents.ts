import { quoted } from '../../../shared/text/quoting.ts';
import type { Contents } from '../../models/contents.ts';
import { isBlockSite, ROOT, type StoredHeap } from '../../models/heap.ts';
import type { Memory } from '../../target/memory.ts';
import { MAX_CHARACTERS, showBytes } from '../previews.ts';
import { HEADER } from './arenas.ts';
import { blockWholeValues } from './whole-values.ts';

const C_STRING = /^([ -~\t\r\n]{4,})(\0|$)/;

/** What malloc was asked for is lost, so text is shown up to its first zero, and never with a length. */
function showBlock(memory: Memory, address: number, size: number): string {
  const head = memory.bytes(address, Math.min(size - HEADER / 2, MAX_CHARACTERS));
  const [, text, zero] = C_STRING.exec(head.toString('latin1')) ?? [];
  // An address can look like six characters.
  if (text && (text.length > 6 || head[7] !== 0 || head[5] < 0x55)) return quoted(text) + (zero ? '' : '…');
  return showBytes(head, size - HEADER / 2);
}

export function blockContents(memory: Memory, stored: StoredHeap, earlier: Contents): Contents {
  const isBlock = (object: number): boolean => object !== ROOT && isBlockSite(stored.siteOf(object));
  const isOwn = (object: number): boolean => isBlock(object) || Boolean(stored.siteOf(object).rootName);
  return {
    ...earlier,
    wholeValues: blockWholeValues(memory, stored, earlier.wholeValues),
    preview(address, object) {
      if (isBlock(object) && stored.siteOf(object).counted)
        return showBlock(memory, address, stored.cell('size', object));
      return isOwn(object) ? null : earlier.preview(address, object);
    },
    fields: (address, object) => (isOwn(object) ? null : (earlier.fields?.(address, object) ?? null)),
  };
}
