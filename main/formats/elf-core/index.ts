import { baseName, plural } from '../../../shared/format.ts';
import { InputError, type Problem } from '../../../shared/problems.ts';
import { isElf } from '../../debuginfo/elf.ts';
import { fingerprint } from '../../io/fingerprint.ts';
import type { Snapshot } from '../../models/snapshot.ts';
import { heapBytes } from '../../runtimes/ghc/core/blocks.ts';
import { isHaskellLibrary, readGhcProcess } from '../../runtimes/ghc/core/process.ts';
import { ghcModels } from '../../runtimes/ghc/models.ts';
import { locateExecutable, locateModule, type MissingModule } from '../../target/locate-modules.ts';
import { Memory } from '../../target/memory.ts';
import { Module } from '../../target/module.ts';
import type { Format, Input } from '../format.ts';
import { type CoreFile, readCoreFile } from './core-file.ts';

const MAX_NAMED = 4;

function listed(missing: MissingModule[]): string {
  const names = missing.map(
    ({ record, otherBuild }) => baseName(record.path) + (otherBuild ? ' (another build)' : ''),
  );
  const more = names.length > MAX_NAMED ? ` and ${names.length - MAX_NAMED} more` : '';
  return names.slice(0, MAX_NAMED).join(', ') + more;
}

/** Adds what it finds to `modules`, so that the caller can close them whatever happens. */
function findModules(core: CoreFile, { request, exe }: Input, modules: Module[]): Problem[] {
  const executable = core.modules.find(({ isExecutable }) => isExecutable);
  if (!executable) throw new InputError('the core is damaged: it does not say which program was running.');
  modules.push(locateExecutable(executable, request, exe, core.memory));
  const missing: MissingModule[] = [];
  for (const record of core.modules.filter((other) => other !== executable)) {
    const found = locateModule(record, request, core.memory, isHaskellLibrary(record.path));
    if (found instanceof Module) modules.push(found);
    else missing.push(found);
  }
  modules.sort((a, b) => a.start - b.start);

  const needed = missing.filter(({ record }) => isHaskellLibrary(record.path));
  if (needed.length > 0) {
    const count = plural(needed.length, 'Haskell library', 'Haskell libraries');
    throw new InputError(
      `the program is linked dynamically, and ${count} could not be found: ${listed(needed)}.`,
      'locate-libraries',
    );
  }
  if (missing.length === 0) return [];
  const message = `System libraries not found: ${listed(missing)}. Haskell stacks and the heap do not need them.`;
  return [{ message, nativeOnly: true }];
}

function open(input: Input): Snapshot {
  const core = readCoreFile(input.file);
  if (heapBytes(core.memory, core.regions) === 0) {
    const program = core.modules.find(({ isExecutable }) => isExecutable)?.path ?? 'its program';
    throw new InputError(
      `it is not a core of a Haskell program: ${program} has no GHC heap. A debugger such as gdb can read it.`,
    );
  }
  const modules: Module[] = [];
  const close = (): void => modules.forEach(({ file }) => file.close());
  try {
    const warnings = findModules(core, input, modules);
    const memory = new Memory(
      modules.flatMap((module) => module.regions(false)),
      core.regions,
    );
    const target = { ...core, memory, dumped: core.regions, modules };
    return {
      ...ghcModels(() => readGhcProcess(target), { facts: ['Core dump'], warnings }),
      dependencies: modules.map(
        ({ record, file }) => `${record.path} ${file.size} ${record.buildId ?? fingerprint(file)}`,
      ),
      close,
    };
  } catch (error) {
    close();
    throw error;
  }
}

export const elfCore: Format = {
  id: 'elf-core',
  description: 'Linux core dumps of Haskell programs',
  recognises: isElf,
  open,
};
