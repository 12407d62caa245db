// Finds a module's separate debug files on this machine, and proves that they belong to it.
import { existsSync } from 'node:fs';
import { basename, dirname, join, posix } from 'node:path';
import { crc32 } from 'node:zlib';
import { InputError } from '../../shared/input/problems.ts';
import { Cursor } from '../io/cursor.ts';
import { type ByteSource, InputFile, readCString, piecesOf } from '../io/input-file.ts';
import { FolderScans } from './debug-folders.ts';
import { rooted } from '../io/side-files.ts';
import { Elf } from './elf.ts';
import type { Notes } from './notes.ts';
import { openSection, storedSection } from './sections.ts';

const SYSTEM_DEBUG_FOLDER = '/usr/lib/debug';

/** Where debug files are looked for, besides the folder of the module's file. */
export interface DebugSearch {
  /** The module's path on the machine where it ran. Untrusted. */
  recordedPath: string;
  sysroot?: string;
  debugDirs: string[];
  scans?: FolderScans;
}

export interface DebugFile {
  file: InputFile;
  elf: Elf;
}

export function hasDwarf(elf: Elf): boolean {
  return storedSection(elf, '.debug_info') !== undefined;
}

const checksum = (source: ByteSource): number =>
  piecesOf(source).reduce((sum, piece) => crc32(piece, sum), 0);

/** A section that holds a file's name, then what identifies the file. */
function readLink(elf: Elf, sectionName: string): { path: string; rest: Buffer } | null {
  const section = storedSection(elf, sectionName);
  if (!section) return null;
  const bytes = elf.contents(section);
  return { path: rooted(readCString(bytes, 0)), rest: bytes.subarray(bytes.indexOf(0) + 1) };
}

/** DWARF 5's link between a debug file and its supplementary one. Both have it, with one checksum. */
function readSupplementLink(elf: Elf): { path: string; rest: Buffer } | null {
  const section = openSection(elf, '.debug_sup');
  if (!section) return null;
  // After a version and a flag.
  const cursor = new Cursor(section.source, 3);
  return { path: rooted(cursor.string()), rest: cursor.bytes(cursor.uleb()) };
}

export class DebugFileFinder {
  private readonly path: string;
  private readonly search: DebugSearch;
  private readonly notes: Notes;
  /** Folders that may be laid out like /usr/lib/debug. */
  private readonly roots: string[];
  private readonly scans: FolderScans;

  constructor(path: string, search: DebugSearch, notes: Notes) {
    this.path = path;
    this.search = search;
    this.notes = notes;
    this.scans = search.scans ?? new FolderScans();
    this.roots = [...search.debugDirs, dirname(path), join(search.sysroot ?? '/', SYSTEM_DEBUG_FOLDER)];
  }

  /** The file with the module's DWARF or, failing that, with its symbols. */
  debugFile(module: Elf): DebugFile | null {
    const buildId = module.buildId();
    const link = readLink(module, '.gnu_debuglink');
    if (!buildId && !link) return null;
    const linkedSum = link && link.rest.length >= 4 ? link.rest.readUInt32LE(link.rest.length - 4) : null;
    const name = link ? posix.basename(link.path) : `${basename(this.path)}.debug`;
    const verify = ({ file, elf }: DebugFile): void => {
      const itsId = elf.sectionBuildId();
      // Equal build IDs settle it without reading the whole file.
      if (buildId && itsId) {
        if (itsId !== buildId) throw new InputError('it is from another build: its build ID differs.');
      } else if (linkedSum === null) throw new InputError('it has no build ID.');
      else if (checksum(file) !== linkedSum)
        throw new InputError('it is from another build: its checksum differs.');
    };
    const candidates = (): Generator<string> => this.candidates(buildId, this.pathsOfName(name));
    const found =
      this.first(candidates(), hasDwarf, verify) ??
      this.first(
        candidates(),
        (elf) => !hasDwarf(elf) && !module.section('.symtab') && !!elf.section('.symtab'),
        verify,
      );
    if (!found && link) this.notes.add(`Its debug file, ${name}, was not found.`);
    return found;
  }

  /** The file into which dwz moved what several debug files had in common. */
  sharedFile(debug: Elf, debugPath: string): DebugFile | null {
    const supplement = readSupplementLink(debug);
    const link = supplement ?? readLink(debug, '.gnu_debugaltlink');
    if (!link) return null;
    const buildId = link.rest.toString('hex');
    const name = posix.basename(link.path);
    const underRoot = link.path.replace(SYSTEM_DEBUG_FOLDER, '');
    const named = [dirname(debugPath), ...this.roots].flatMap((root) => [
      join(root, rooted(underRoot)),
      join(root, name),
    ]);
    const found = this.first(
      this.candidates(buildId, named),
      () => true,
      ({ elf }) => {
        const own = supplement ? readSupplementLink(elf)?.rest.toString('hex') : elf.sectionBuildId();
        if (own !== buildId) throw new InputError(`its ${supplement ? 'checksum' : 'build ID'} differs.`);
      },
    );
    if (!found) this.notes.add(`The shared debug file ${name} was not found, so some names are missing.`);
    return found;
  }

  private pathsOfName(name: string): string[] {
    const { recordedPath, sysroot } = this.search;
    const recordedFolder = posix.dirname(rooted(recordedPath));
    const beside = [dirname(this.path), ...(sysroot ? [join(sysroot, recordedFolder)] : [])];
    return [
      ...beside.flatMap((folder) => [join(folder, name), join(folder, '.debug', name)]),
      ...this.roots.flatMap((root) => [join(root, name), join(root, recordedFolder, name)]),
    ];
  }

  private *candidates(buildId: string | null, named: string[]): Generator<string> {
    if (!buildId) return yield* new Set(named);
    const byId = join('.build-id', buildId.slice(0, 2), `${buildId.slice(2)}.debug`);
    yield* new Set([...this.roots.map((root) => join(root, byId)), ...named]);
    yield* this.scans.filesWithBuildId(this.search.debugDirs, buildId);
  }

  private first(
    paths: Iterable<string>,
    isUseful: (elf: Elf) => boolean,
    verify: (candidate: DebugFile) => void,
  ): DebugFile | null {
    for (const path of paths) {
      if (!existsSync(path)) continue;
      let file: InputFile | undefined;
      try {
        file = new InputFile(path);
        const candidate = { file, elf: new Elf(file) };
        if (isUseful(candidate.elf)) {
          verify(candidate);
          return candidate;
        }
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        this.notes.add(`${path} was not used: ${error.message}`);
      }
      file?.close();
    }
    return null;
  }
}
