// Finds the files that a recording's processes mapped. Each is given one synthetic load address,
// above all real ones, so that it is read and symbolicated once however many processes loaded it.
import { existsSync } from 'node:fs';
import { release as ownRelease } from 'node:os';
import { join } from 'node:path';
import { baseName } from '../../../shared/text/format.ts';
import { InputError } from '../../../shared/input/problems.ts';
import type { FolderScans } from '../../debuginfo/debug-folders.ts';
import { Elf, PF_X, type Segment } from '../../debuginfo/elf.ts';
import { BufferSource } from '../../io/byte-sources.ts';
import { firstUsable } from '../../io/side-files.ts';
import { locateModule, type MissingModule, openModule } from '../../target/locate-modules.ts';
import { Memory } from '../../target/memory.ts';
import { Module, type ModuleRecord, VDSO } from '../../target/module.ts';
import type { Input } from '../format.ts';
import { Image } from '../common/process/image.ts';
import { cacheFolders } from './build-id-cache.ts';
import type { MappedFile } from './processes.ts';
import { type Needs, USER_END } from './survey.ts';
import { ownVdso } from './vdso.ts';

type Sought = Pick<Input, 'request' | 'exe'>;

const ALIGNMENT = 2 ** 24;
/** The largest of the processors that are read. */
const MAX_PAGE_BYTES = 2 ** 16;

/** The code segment that a mapping shows. Its offset alone does not tell: lld puts several in one page. */
export function mappedSegment(
  elf: Elf,
  { start, end, fileOffset }: MappedFile['mapping'],
): Segment | undefined {
  const overlap = (segment: Segment): number =>
    Math.min(fileOffset + end - start, segment.fileOffset + segment.fileSize) -
    Math.max(fileOffset, segment.fileOffset);
  return elf.loads
    .filter((segment) => segment.flags & PF_X && overlap(segment) > 0)
    .sort((a, b) => overlap(b) - overlap(a))
    .at(0);
}

/** Without a build ID, all that can be checked is that the file has code where code was mapped. */
function couldBe({ elf, file }: Module, { buildId, mapping, size }: MappedFile): boolean {
  return buildId !== null || (mappedSegment(elf, mapping) !== undefined && size < file.size + MAX_PAGE_BYTES);
}

/** `--exe` stands for the file with its build ID or, among those without, the one of its name or else the first program. */
function replacedByExe(
  files: MappedFile[],
  { request, exe }: Sought,
  nothing: Memory,
): MappedFile | undefined {
  if (!exe) return undefined;
  const anyFile = { path: exe, start: 0, end: 0, isExecutable: true, buildId: null };
  const refuse = (cause: string): InputError =>
    new InputError(`${request.exe} cannot be the executable: ${cause}`, 'locate-executable');
  let module: Module;
  try {
    module = openModule(exe, anyFile, nothing);
  } catch (error) {
    throw error instanceof InputError ? refuse(error.message) : error;
  }
  const ownId = module.elf.buildId();
  module.file.close();
  const unproven = files.filter((file) => file.buildId === null && couldBe(module, file));
  const replaced =
    files.find(({ buildId }) => buildId !== null && ownId?.startsWith(buildId)) ??
    unproven.find(({ path }) => baseName(path) === baseName(request.exe ?? exe)) ??
    unproven.find(({ isExecutable }) => isExecutable);
  if (!replaced) throw refuse('no process in the recording ran this build.');
  return replaced;
}

/** This machine's vDSO at the record's address, if it is the one that was recorded. */
function vdsoMemory({ start, buildId }: ModuleRecord, release: string | null): Memory | null {
  const bytes = ownVdso();
  if (!bytes) return null;
  const source = new BufferSource(bytes);
  const isSame = buildId ? new Elf(source).buildId() === buildId : release === ownRelease();
  return isSame ? new Memory([{ start, end: start + source.size, source, offset: 0 }]) : null;
}

/** Adds one to `images` for each file, found or not, so that the caller can close them whatever happens. */
export function findImages(
  { files, release }: Needs,
  input: Sought,
  scans: FolderScans,
  images: Image[],
): void {
  const { debugDirs = [] } = input.request;
  const nothing = new Memory();
  const given = replacedByExe(files, input, nothing);

  const locate = (file: MappedFile, record: ModuleRecord): Module | MissingModule => {
    if (file === given && input.exe) return openModule(input.exe, record, nothing);
    const { path, buildId } = file;
    const found = path === VDSO ? null : locateModule(record, input.request, nothing, false);
    if (found instanceof Module) {
      if (couldBe(found, file)) return found;
      found.file.close();
      return { record, otherBuild: found.file.path };
    }
    const candidates = [
      ...cacheFolders(input.request, buildId).map((folder) => join(folder, path === VDSO ? 'vdso' : 'elf')),
      ...(path === VDSO ? debugDirs.map((folder) => join(folder, 'vdso.so')) : []),
      ...(buildId ? scans.filesWithBuildId(debugDirs, buildId) : []),
    ];
    const cached = firstUsable(candidates, (candidate) => openModule(candidate, record, nothing));
    return cached ?? found ?? { record, otherBuild: null };
  };

  let start = USER_END;
  for (const file of files) {
    const { path, buildId, size } = file;
    const record = {
      path,
      buildId,
      start,
      end: start + size,
      isExecutable: file.isExecutable || file === given,
    };
    const found = locate(file, record);
    const dumped = path === VDSO && !(found instanceof Module) ? vdsoMemory(record, release) : null;
    const cached = cacheFolders(input.request, buildId).filter((folder) => existsSync(join(folder, 'debug')));
    const request = {
      ...input.request,
      exe: file === given ? input.request.exe : undefined,
      debugDirs: [...cached, ...debugDirs],
    };
    const image = new Image(found, request, dumped ?? nothing, scans);
    images.push(image);
    start = (Math.floor(image.end / ALIGNMENT) + 1) * ALIGNMENT;
    if (start > Number.MAX_SAFE_INTEGER) throw new InputError('its mapped files are too many or too large.');
  }
}
