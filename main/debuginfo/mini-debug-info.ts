// .gnu_debugdata: an xz-compressed ELF file with the symbols that .dynsym lacks.
import { InputError } from '../../shared/input/problems.ts';
import { BufferSource } from '../io/byte-sources.ts';
import { Cursor } from '../io/cursor.ts';
import { loadLzma } from '../io/lzma.ts';
import { Elf } from './elf.ts';
import { storedSection } from './sections.ts';

const MAX_UNPACKED_BYTES = 2 ** 28;
const XZ_HEADER_BYTES = 12;
const XZ_FOOTER_BYTES = 12;

/** The decoder takes no limit, so the sizes that the first stream's chunks declare are added up beforehand. */
function measureXz(packed: Buffer): { packedBytes: number; unpackedBytes: number } {
  const cursor = new Cursor(new BufferSource(packed), XZ_HEADER_BYTES);
  const checkKind = packed[7] & 0xf;
  const checkBytes = checkKind === 0 ? 0 : 4 << Math.floor((checkKind - 1) / 3);
  const chunkSize = (): number => cursor.u8() * 256 + cursor.u8() + 1;
  const skipPadding = (): void => cursor.skip(-cursor.position & 3);
  let unpackedBytes = 0;
  for (let headerWords; (headerWords = cursor.u8()) !== 0;) {
    cursor.skip(headerWords * 4 + 3);
    for (let control; (control = cursor.u8()) !== 0;) {
      const size = chunkSize();
      const isPacked = control >= 0x80;
      unpackedBytes += size + (isPacked ? (control & 0x1f) << 16 : 0);
      cursor.skip(isPacked ? chunkSize() + Number(control >= 0xc0) : size);
    }
    skipPadding();
    cursor.skip(checkBytes);
  }
  for (let indexFields = cursor.uleb() * 2; indexFields > 0; indexFields--) cursor.uleb();
  skipPadding();
  return { packedBytes: cursor.position + 4 + XZ_FOOTER_BYTES, unpackedBytes };
}

export function readMiniDebugInfo(elf: Elf): Elf | null {
  const section = storedSection(elf, '.gnu_debugdata');
  if (!section) return null;
  const packed = elf.contents(section);
  const { packedBytes, unpackedBytes } = measureXz(packed);
  if (unpackedBytes > MAX_UNPACKED_BYTES) throw new InputError('it unpacks to over 256 MiB.');
  const { xz } = loadLzma();
  let image: Buffer;
  try {
    image = xz.decompressSync(packed.subarray(0, packedBytes));
  } catch {
    throw new InputError('it cannot be unpacked.');
  }
  return new Elf(new BufferSource(image));
}
