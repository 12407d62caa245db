// Finds the `.dwp` or `.dwo` files of a module that was built with split DWARF.
import { existsSync, statSync } from 'node:fs';
import { basename, dirname, join, posix } from 'node:path';
import { InputError } from '../../shared/input/problems.ts';
import { lazy } from '../../shared/util/lazy.ts';
import { BufferSource } from '../io/byte-sources.ts';
import { InputFile, readRange } from '../io/input-file.ts';
import { rooted, withFile } from '../io/side-files.ts';
import type { DebugSearch } from './debug-files.ts';
import { SplitFile } from './dwarf/split-unit.ts';
import type { Unit } from './dwarf/unit.ts';
import { Elf } from './elf.ts';
import type { Notes } from './notes.ts';

export class SplitFiles {
  private readonly path: string;
  private readonly search: DebugSearch;
  private readonly notes: Notes;
  private readonly folders: string[];
  private readonly units = new Map<Unit, Unit>();
  private readonly opened: InputFile[] = [];

  /** `path` is the module's. */
  constructor(path: string, search: DebugSearch, notes: Notes) {
    [this.path, this.search, this.notes] = [path, search, notes];
    this.folders = [dirname(path), ...search.debugDirs];
  }

  /** The unit that has the entries: the same one, unless it is a skeleton whose split unit is found. */
  complete(unit: Unit): Unit {
    if (!unit.root.dwoName) return unit;
    let found = this.units.get(unit);
    if (!found) this.units.set(unit, (found = this.find(unit) ?? unit));
    return found;
  }

  /** Identifies the files that some skeletons would be completed from. */
  dependencies(skeletons: () => Iterable<Unit>): string[] {
    const packages = this.packagePaths();
    const paths =
      packages.length > 0 ? packages : Array.from(skeletons(), (unit) => this.objectPaths(unit)).flat();
    return paths.map((path) => {
      const { size, mtimeMs } = statSync(path);
      return `${path}:${size}:${mtimeMs}`;
    });
  }

  close(): void {
    for (const file of this.opened) file.close();
  }

  private find(skeleton: Unit): Unit | null {
    const inFile = (path: string, open: () => SplitFile): Unit | null =>
      this.notes.attempt(path, () => {
        const unit = open().unitOf(skeleton);
        if (!unit) throw new InputError('it is from another build.');
        return unit;
      });
    // A large program has thousands of these, so none stays open.
    const readWhole = (path: string): SplitFile =>
      new SplitFile(new Elf(new BufferSource(withFile(path, (file) => readRange(file, 0, file.size)))));
    const candidates = [
      ...this.packages().map(
        ({ path, open }) =>
          () =>
            inFile(path, open),
      ),
      ...this.objectPaths(skeleton).map((path) => () => inFile(path, () => readWhole(path))),
    ];
    const unit = candidates
      .values()
      .map((read) => read())
      .find(Boolean);
    if (!unit)
      this.notes.add(
        'It was built with split DWARF, and a .dwo or .dwp file was not found, so some inlined calls and variables are missing.',
      );
    return unit ?? null;
  }

  private readonly packages = lazy(() =>
    this.packagePaths().map((path) => ({
      path,
      open: lazy(() => {
        const file = new InputFile(path);
        this.opened.push(file);
        return new SplitFile(new Elf(file));
      }),
    })),
  );

  private packagePaths(): string[] {
    const names = [basename(this.path), posix.basename(rooted(this.search.recordedPath))];
    return existing(this.folders.flatMap((folder) => names.map((name) => join(folder, `${name}.dwp`))));
  }

  /** The compiler's own paths are untrusted. */
  private objectPaths(skeleton: Unit): string[] {
    const { dwoName, compDir } = skeleton.root;
    const name = skeleton.string(dwoName);
    if (name === null) return [];
    const recorded = rooted(posix.isAbsolute(name) ? name : posix.join(skeleton.string(compDir) ?? '', name));
    return existing([
      ...this.folders.flatMap((folder) => [
        join(folder, rooted(name)),
        join(folder, posix.basename(rooted(name))),
      ]),
      join(this.search.sysroot ?? '/', recorded),
    ]);
  }
}

const existing = (paths: string[]): string[] => [...new Set(paths)].filter((path) => existsSync(path));
