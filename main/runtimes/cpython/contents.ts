// What Python's objects hold.
import type { Contents } from '../../models/contents.ts';
import { ROOT, type StoredHeap } from '../../models/heap.ts';
import { digestOf } from '../digest.ts';
import type { PythonProcess } from './process.ts';
import { pythonCollection } from './values/collections.ts';
import { asLocal } from './values/locals.ts';
import { previewOf } from './values/preview.ts';
import { namedFields, variablesOf } from './values/variables.ts';
import { pythonWholeValues } from './values/whole-values.ts';

export function pythonContents({ objects }: PythonProcess, stored: StoredHeap): Contents {
  // Threads, frames and sets of roots have addresses too.
  const isObject = (object: number): boolean => stored.siteOf(object).typeFullName !== 'ROOTS';
  return {
    preview: (address, object) => (object === ROOT || isObject(object) ? previewOf(objects, address) : null),
    fields: (address, object) => (isObject(object) ? namedFields(objects, stored, address, object) : null),
    variables: (address, object) => variablesOf(objects, stored, address, object),
    collection: (address, object) =>
      isObject(object) ? pythonCollection(objects, stored, address, object) : null,
    wholeValues: pythonWholeValues(objects),
    asLocal: (address, object) => asLocal(objects, address, stored.siteOf(object)),
    roleOf: ({ typeFullName }) =>
      typeFullName === 'str' ? 'text' : typeFullName === 'bytes' ? 'buffer' : null,
    bufferDigest(buffer, maxBytes) {
      const run = objects.kindOf(buffer) === 'str' ? objects.characters(buffer) : objects.bytes(buffer);
      if (!run) return null;
      const { start, length, width } = { width: 1, ...run };
      const digest = digestOf(objects.memory, start, length * width, maxBytes);
      return digest && { key: `${width} ${digest.key}`, length };
    },
  };
}
