import { constants, statSync } from 'node:fs';
import { crc32 } from 'node:zlib';
import yauzl, { type Entry, type ZipFile } from 'yauzl';
import { InputError } from '../../../../shared/input/problems.ts';
import type { Member } from './kind.ts';

const [STORED, DEFLATED] = [0, 8];

/** The library checks a member's size, but not its checksum. */
async function* bytesOf(zip: ZipFile, entry: Entry): AsyncGenerator<Buffer> {
  if (entry.isEncrypted()) throw new InputError('it is encrypted. Unpack it, and open the dump inside.');
  if (![STORED, DEFLATED].includes(entry.compressionMethod))
    throw new InputError(
      'it is not compressed with Deflate, as most zip files are. Unpack it, and open the dump inside.',
    );
  let checksum = 0;
  for await (const bytes of (await zip.openReadStreamPromise(entry)) as AsyncIterable<Buffer>) {
    checksum = crc32(bytes, checksum);
    yield bytes;
  }
  if (checksum !== entry.crc32) throw new Error('wrong checksum');
}

export async function* membersOf(path: string): AsyncGenerator<Member> {
  const zip = await yauzl.openPromise(path, { autoClose: false });
  try {
    let room = statSync(path).size;
    for await (const entry of zip.eachEntry()) {
      if ((room -= entry.compressedSize) < 0) throw new Error('its files overlap, as those of a zip bomb do');
      const isLink = ((entry.externalFileAttributes >>> 16) & constants.S_IFMT) === constants.S_IFLNK;
      if (isLink || entry.fileName.endsWith('/')) continue;
      yield { name: entry.fileName, size: entry.uncompressedSize, bytes: () => bytesOf(zip, entry) };
    }
  } finally {
    zip.close();
  }
}
