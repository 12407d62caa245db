// Readers of text work on UTF-8 bytes. Windows editors add a byte order mark, and PowerShell's `>` writes UTF-16.
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { type ByteSource, piecesOf, readHead } from './input-file.ts';

/** The encoding that a byte order mark announces, or null without one. */
export const markedEncoding = (source: ByteSource): string | null => getBOMEncoding(readHead(source, 3));

/** The same text as plain UTF-8, a piece at a time. */
export function* asUtf8(source: ByteSource, encoding: string): Generator<Buffer> {
  const decoder = new TextDecoder(encoding);
  for (const piece of piecesOf(source)) yield Buffer.from(decoder.decode(piece, { stream: true }));
  yield Buffer.from(decoder.decode());
}
