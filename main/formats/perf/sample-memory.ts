import { lazy } from '../../../shared/util/lazy.ts';
import { Memory } from '../../target/memory.ts';
import type { StackMemory } from '../../unwind/cursor.ts';
import type { Image } from '../common/process/image.ts';
import type { ProcessCode } from './code-maps.ts';
import type { Sample } from './sample.ts';

/** What can be known of a process's memory at a sample: the copy of its stack, and its code. */
export class SampleMemory implements StackMemory {
  private view: DataView = new DataView(new ArrayBuffer(0));
  private start = 0;
  private end = 0;
  private offset = 0;
  private readonly map: ProcessCode;
  private readonly files: () => Memory;

  constructor(map: ProcessCode, images: Image[]) {
    this.map = map;
    const regionsOf = ({ elf, bias }: Image) =>
      elf?.loads.map(({ address, fileSize, fileOffset }) => ({
        start: bias + address,
        end: bias + address + fileSize,
        source: elf.source,
        offset: fileOffset,
      })) ?? [];
    this.files = lazy(() => new Memory(images.flatMap(regionsOf)));
  }

  /** The copy starts at the stack pointer. */
  moveTo({ view, stack, stackBytes }: Sample, sp: number): void {
    this.view = view;
    this.start = sp;
    this.end = sp + stackBytes;
    this.offset = stack;
  }

  extent(address: number): number {
    if (address >= this.start && address < this.end) return this.end - address;
    const code = this.map.codeAt(address);
    return code?.image ? Math.min(code.end - address, this.files().extent(address + code.shift)) : 0;
  }

  word(address: number): number {
    if (!(address >= this.start && address + 8 <= this.end))
      return this.u32(address + 4) * 2 ** 32 + this.u32(address);
    const at = (this.offset + (address - this.start)) | 0;
    return this.view.getUint32(at + 4, true) * 2 ** 32 + this.view.getUint32(at, true);
  }

  u32(address: number): number {
    if (address >= this.start && address + 4 <= this.end)
      return this.view.getUint32(this.offset + (address - this.start), true);
    return this.files().u32(address + (this.map.codeAt(address)?.shift ?? 0));
  }
}
