import { type ByteSource, readHead } from '../../../io/input-file.ts';

export type Archive = 'zip' | 'tar';

const TAR_MAGIC_AT = 257;

export function archiveOf(file: ByteSource): Archive | null {
  const head = readHead(file, TAR_MAGIC_AT + 8).toString('latin1');
  if (head.startsWith('PK\x03\x04') || head.startsWith('PK\x05\x06')) return 'zip';
  return ['ustar\x0000', 'ustar  \0'].includes(head.slice(TAR_MAGIC_AT)) ? 'tar' : null;
}

/** A regular file in an archive. Its bytes must be read before the next is asked for. */
export interface Member {
  /** Untrusted. */
  name: string;
  size: number;
  bytes(): Iterable<Uint8Array> | AsyncIterable<Uint8Array>;
}
