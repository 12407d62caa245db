// A Go program in a dump. Nothing here needs symbols or DWARF.
import { InputError } from '../../../shared/input/problems.ts';
import { lazy } from '../../../shared/util/lazy.ts';
import { goVersion, type ModuleData } from '../../debuginfo/go/module-data.ts';
import type { GoFunction, Pclntab } from '../../debuginfo/go/pclntab.ts';
import type { Memory } from '../../target/memory.ts';
import type { LoadedImage, Target } from '../../target/target.ts';
import { Descriptors } from './descriptors.ts';
import { findAllGs, type Goroutine, readGoroutines } from './goroutines.ts';
import { readLayout, type Layout } from './layout.ts';

export const WORD = 8;
const OLDEST_MINOR = 22;

export class GoProcess {
  readonly target: Target;
  readonly memory: Memory;
  /** The executable. */
  readonly image: LoadedImage;
  /** `go1.24.3`, and its 24. */
  readonly version: string;
  readonly minor: number;
  /** Its addresses are those stated in the file: subtract `image.bias` from a run-time one. */
  readonly table: Pclntab;
  /** With run-time addresses. */
  readonly module: Omit<ModuleData, 'pclntableBytes'>;
  readonly types: Descriptors;
  readonly layout: Layout;

  constructor(target: Target, image: LoadedImage, table: Pclntab, version: string) {
    this.target = target;
    this.memory = target.memory;
    this.image = image;
    this.version = version;
    this.minor = parseInt(version.slice('go1.'.length));
    if (this.minor < OLDEST_MINOR) throw new InputError(`${version} is older than Go 1.${OLDEST_MINOR}.`);
    this.table = table;
    this.module = Object.fromEntries(
      Object.entries(table.module).map(([name, address]) => [name, address + image.bias]),
    ) as ModuleData;
    this.types = new Descriptors(this.memory, { start: this.module.types, end: this.module.etypes });
    this.layout = readLayout(this.types);
  }

  /** The address of the slice `runtime.allgs`. */
  readonly allgs = lazy((): number => findAllGs(this));

  /** Those that have not ended, by id. */
  readonly goroutines = lazy((): Goroutine[] => readGoroutines(this));

  /** By run-time address. */
  functionAt(pc: number): GoFunction | null {
    return this.table.functionAt(pc - this.image.bias);
  }

  /** The Go string whose header is at an address. Null if the dump lacks it. */
  stringAt(header: number, maxBytes: number): string | null {
    const [data, length] = [this.memory.word(header), this.memory.word(header + WORD)];
    if (length > 0 && !this.memory.has(data, length)) return null;
    return this.memory.bytes(data, Math.min(length, maxBytes)).toString() + (length > maxBytes ? '…' : '');
  }
}

/** Null without the executable's file, which has a warning of its own. Throws an InputError for what does not fit. */
export function readGoProcess(target: Target): GoProcess | null {
  const image = target.images.find(({ record }) => record.isExecutable);
  if (!image?.module) return null;
  const [table, version] = [image.debug?.goTable(), goVersion(image.module.elf)];
  if (!table || !version)
    throw new InputError(`the tables of ${version ?? 'Go'} were not found in the executable.`);
  const process = new GoProcess(target, image, table, version);
  process.allgs();
  return process;
}
