// Names and disassembles the instruction at a sampled address.
import type { InstructionName } from '../../../shared/contract.ts';
import { formatAddress } from '../../../shared/text/format.ts';
import { readRange } from '../../io/input-file.ts';
import { X86_64 } from '../../target/architecture.ts';
import type { Image } from '../common/process/image.ts';
import { calleeNames, decodeX86, MAX_X86_BYTES } from '../common/process/disassembly.ts';

function textAt(image: Image, address: number): string | null {
  const { elf } = image;
  const segment = elf?.loads.find(
    (load) => address >= load.address && address < load.address + load.fileSize,
  );
  if (!elf || !segment || elf.machine !== X86_64.machine) return null;
  const offset = segment.fileOffset + address - segment.address;
  const length = Math.min(MAX_X86_BYTES, elf.source.size - offset);
  if (length <= 0) return null;
  return decodeX86(readRange(elf.source, offset, length), address, address, calleeNames(image))[0].text;
}

/** `address` is the one stated in the module's file. Null if the module's name does not tell which file that is. */
export function instructionAt(images: Image[], module: string, address: number): InstructionName | null {
  const named = images.filter(({ name }) => name === module);
  if (named.length !== 1) return null;
  const [image] = named;
  const symbol = image.debug?.symbolAt(address);
  const host = symbol && image.debug?.framesAt(address).at(-1)?.shortName;
  return {
    place: host ? `${host}+${formatAddress(address - symbol.address)}` : null,
    text: textAt(image, address),
  };
}
