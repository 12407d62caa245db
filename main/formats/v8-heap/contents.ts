import type { ByteSource } from '../../io/input-file.ts';
import type { Contents } from '../../models/contents.ts';
import type { StoredHeap } from '../../models/heap.ts';
import { v8Collection } from './collections/collections.ts';
import { Previews, STRING } from './previews.ts';
import { v8WholeValues } from './whole-values.ts';

export function v8Contents(file: ByteSource, heap: StoredHeap): Contents {
  const previews = new Previews(file, heap);
  return {
    preview: (_, object) => previews.preview(object),
    wholeValues: v8WholeValues(file, heap),
    collection: (_, object) => v8Collection(heap, object, (key) => previews.propertyName(key)),
    roleOf: ({ typeFullName }) => (typeFullName === STRING ? 'text' : null),
    bufferDigest: (_, __, object) => previews.digest(object),
  };
}
