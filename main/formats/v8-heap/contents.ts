import { quoted } from '../../../shared/text/quoting.ts';
import type { ByteSource } from '../../io/input-file.ts';
import type { Contents } from '../../models/contents.ts';
import type { StoredHeap } from '../../models/heap.ts';
import { v8Collection } from './collections/collections.ts';
import { Previews, STRING } from './previews.ts';
import { v8WholeValues } from './whole-values.ts';

export function v8Contents(file: ByteSource, heap: StoredHeap): Contents {
  const previews = new Previews(file, heap);
  const wholeValues = v8WholeValues(file, heap);
  const marked = (text: string): string =>
    wholeValues.spoiling?.sign.test(text) ? `${text} (V8 may have spoilt an emoji)` : text;
  return {
    preview(_, object) {
      const text = previews.preview(object);
      return text && marked(text);
    },
    wholeValues,
    collection: (_, object) =>
      v8Collection(heap, object, {
        textOf: (key) => previews.propertyName(key),
        shown: (name) => marked(quoted(name)),
      }),
    roleOf: ({ typeFullName }) => (typeFullName === STRING ? 'text' : null),
    bufferDigest: (_, __, object) => previews.digest(object),
  };
}
