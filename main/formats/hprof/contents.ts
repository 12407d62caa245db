import { createHash } from 'node:crypto';
import type { ByteSource } from '../../io/input-file.ts';
import type { Contents, Digest, Field, Fields, Role } from '../../models/contents.ts';
import { elementLabel, ROOT, type Site, type StoredHeap } from '../../models/heap.ts';
import { isReferent, type Slot } from './classes.ts';
import { javaCollection } from './collections/collections.ts';
import { NO_OBJECT } from './id-index.ts';
import { asLocal } from './locals.ts';
import { absent, Links } from './links.ts';
import { Previews } from './previews.ts';
import type { Header } from './records.ts';
import { StoredObjects } from './stored-objects.ts';
import { bytesOfType, REFERENCE } from './sub-records.ts';
import { SMALL_WINDOW_BYTES, Values } from './values.ts';
import { DumpWindow } from './window.ts';
import { javaWholeValues } from './whole-values.ts';

/** Only a string's own array is plumbing. */
function roleOf({ typeFullName, plumbing }: Site): Role | null {
  if (typeFullName !== 'byte[]' && typeFullName !== 'char[]') return null;
  return plumbing ? 'text' : 'buffer';
}

function digest(values: Values, array: number, maxBytes: number): Digest | null {
  const { type = REFERENCE, length = 0, offset = null } = values.elements(array) ?? {};
  if (type === REFERENCE || offset === null) return null;
  const total = length * bytesOfType(type, 0);
  const stride = SMALL_WINDOW_BYTES * Math.ceil(total / maxBytes);
  const hash = createHash('sha256').update(`${type} ${length}`);
  let isFilled = false;
  for (let at = 0; at < total; at += stride) {
    const piece = values.bytes(offset + at, Math.min(SMALL_WINDOW_BYTES, total - at));
    isFilled ||= piece.some((byte) => byte !== 0);
    hash.update(piece);
  }
  return isFilled ? { key: hash.digest('hex'), length: total } : null;
}

export function javaContents(file: ByteSource, { idSize }: Header, heap: StoredHeap): Contents {
  const objects = new StoredObjects(new DumpWindow(file, idSize, SMALL_WINDOW_BYTES), heap);
  const values = new Values(objects);
  const links = new Links(objects, values);
  const previews = new Previews(links, heap);

  function reference(object: number, label: number, offset: number): Field['value'] {
    const target = objects.follow(object, label);
    return target === NO_OBJECT ? absent(objects.window.idAt(offset)) : heap.cell('address', target);
  }

  function fields(object: number): Fields {
    const field = ({ label, type, offset }: Omit<Slot, 'name' | 'declarer'>, weak = false): Field => ({
      label,
      value: type === REFERENCE ? reference(object, label, offset) : values.primitiveText(type, offset),
      weak,
    });
    const { type = REFERENCE, length = 0, offset = null } = values.elements(object) ?? {};
    return {
      named: (objects.staticsOf(object) ?? values.fields(object)).map((slot) =>
        field(slot, isReferent(slot)),
      ),
      elementCount: offset === null ? 0 : length,
      element: (index) =>
        field({
          label: elementLabel(index),
          type,
          offset: (offset ?? 0) + index * bytesOfType(type, idSize),
        }),
    };
  }

  return {
    preview: (_, object) => (object === ROOT ? null : previews.of(object)),
    fields: (_, object) => fields(object),
    wholeValues: javaWholeValues(values, heap, file.size),
    asLocal: (_, object) => asLocal(values, previews, heap, object),
    collection: (_, object) => (object === ROOT ? null : javaCollection(links, object)),
    roleOf,
    bufferDigest(_, maxBytes, object) {
      const found = digest(values, object, maxBytes);
      const { typeFullName, plumbing } = heap.siteOf(object);
      return found && plumbing && typeFullName === 'char[]' ? { ...found, length: found.length / 2 } : found;
    },
  };
}
