import { Parser } from 'tar/core';
import { InputError } from '../../../../shared/input/problems.ts';
import { sliceOf } from '../../../io/byte-sources.ts';
import { InputFile, piecesOf, readRange } from '../../../io/input-file.ts';
import type { Member } from './kind.ts';

const BLOCK_BYTES = 512;
const REGULAR = ['File', 'OldFile', 'ContiguousFile'];

export function* membersOf(path: string): Generator<Member> {
  const file = new InputFile(path);
  try {
    const parser = new Parser({ strict: true });
    for (let offset = 0; ;) {
      const event = parser.next();
      if (event?.type === 'end') return;
      if (event?.type === 'entry') {
        const { type, path: name, size, header } = event.entry;
        if (type === 'SparseFile' || header.sparse)
          throw new InputError(
            'it was packed with tar --sparse, which Stillframe does not read. Unpack it, and open the dump inside.',
          );
        const body = sliceOf(file, parser.offset, size);
        if (REGULAR.includes(type) && body.size < size) throw new Error('unexpected end of file');
        if (REGULAR.includes(type)) yield { name, size, bytes: () => piecesOf(body) };
      } else if (!event) {
        // The parser is given only the headers.
        offset += parser.bodyRemain;
        if (parser.bodyRemain > 0) parser.skipBody();
        if (offset >= file.size) parser.end();
        else parser.push(readRange(file, offset, Math.min(BLOCK_BYTES, file.size - offset)));
        offset += BLOCK_BYTES;
      }
    }
  } finally {
    file.close();
  }
}
