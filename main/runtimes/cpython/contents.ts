// What Python's objects hold.
import type { Contents } from '../../models/contents.ts';
import { digestOf } from '../digest.ts';
import type { PythonProcess } from './process.ts';

export function pythonContents({ objects }: PythonProcess): Contents {
  return {
    preview: () => null,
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
