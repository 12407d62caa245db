// samply and Firefox save addresses, and leave it to the viewer to name them from the programs' files.
import { FolderScans } from '../../debuginfo/debug-folders.ts';
import type { FrameRecord } from '../../models/stacks.ts';
import { ARCHITECTURES } from '../../target/architecture.ts';
import { locateModule, openModule } from '../../target/locate-modules.ts';
import { Memory } from '../../target/memory.ts';
import { firstUsable } from '../../io/side-files.ts';
import { Module } from '../../target/module.ts';
import { RawFrames } from '../../unwind/raw-frames.ts';
import { Image } from '../common/process/image.ts';
import { SymbolicatedFrames } from '../common/process/symbolicate.ts';
import type { Input } from '../format.ts';
import type { Library } from './frames.ts';

export const libraryKey = ({ debugId, codeId, path }: Library): string => `${debugId} ${codeId} ${path}`;

/** Breakpad's ID is the first 16 bytes of the build ID, spelt as a GUID. */
function buildIdOf({ codeId, debugId }: Library): string | null {
  if (/^([\da-f]{2}){8,}$/.test(codeId)) return codeId;
  const groups = /^(\w{8})(\w{4})(\w{4})(\w{16})\w$/.exec(debugId.toLowerCase());
  const swapped = (hex: string): string => Buffer.from(hex, 'hex').reverse().toString('hex');
  return groups && groups.slice(1, 4).map(swapped).join('') + groups[4];
}

/** Adds to `images` by `libraryKey`, so that the caller can close them whatever happens. A file must have the recorded ID. */
export function findImages(libraries: Library[], { request, exe }: Input, images: Map<string, Image>): void {
  const [nothing, scans] = [new Memory(), new FolderScans()];
  for (const library of libraries) {
    const buildId = buildIdOf(library);
    if (buildId === null) continue;
    const record = { path: library.path, buildId, start: 0, end: 0, isExecutable: false };
    const located = locateModule(record, request, nothing, false);
    const others = (): string[] => [
      ...(exe ? [exe] : []),
      ...scans.filesWithBuildId(request.debugDirs ?? [], buildId),
    ];
    const found =
      located instanceof Module
        ? located
        : firstUsable(others(), (path) => openModule(path, record, nothing));
    const image = new Image(found ?? located, request, nothing, scans);
    images.set(libraryKey(library), image);
    // Its unwind tables tell where a function without a name starts.
    const architecture = ARCHITECTURES.find(({ machine }) => machine === image.elf?.machine);
    if (architecture) image.code(architecture);
  }
}

/** Outermost first. Null without the file. */
export function framesAt(image: Image | undefined, offset: number): FrameRecord[] | null {
  if (!image?.module) return null;
  const [raw, frames] = [new RawFrames(), [] as FrameRecord[]];
  raw.add(image.bias + image.module.elf.loads[0].address + offset, 'registers', true, false);
  new SymbolicatedFrames(raw, [image], frames);
  return frames.reverse();
}
