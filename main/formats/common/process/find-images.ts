import { InputError } from '../../../../shared/input/problems.ts';
import { plural } from '../../../../shared/text/format.ts';
import { FolderScans } from '../../../debuginfo/debug-folders.ts';
import { locateExecutable, locateModule, type MissingModule } from '../../../target/locate-modules.ts';
import { byStart, type Module, type ModuleRecord, VDSO } from '../../../target/module.ts';
import type { Input } from '../../format.ts';
import type { NamedReader, ProcessDump } from './dump.ts';
import { Image } from './image.ts';
import { listed } from './module-report.ts';

/**
 * Adds every module to `images`, found or not, so that the caller can close them whatever happens.
 * Native stacks make do without a file. A runtime may need the files that hold its code.
 */
export function findImages(
  dump: ProcessDump,
  { request, exe, onPackedExecutables, sharedImages }: Input,
  readers: NamedReader[],
  images: Image[],
): void {
  const { memory, system } = dump;
  const demanding = readers.filter(({ needsLibrary }) => needsLibrary);
  const locate = (record: ModuleRecord): Module | MissingModule => {
    if (system !== 'Linux' || record.path === VDSO) return { record, otherBuild: null };
    if (record.isExecutable && (exe || demanding.length > 0))
      return locateExecutable(record, request, exe, memory, onPackedExecutables);
    const thorough = record.isExecutable || demanding.some((reader) => reader.needsLibrary?.(record.path));
    return locateModule(record, request, memory, thorough, onPackedExecutables);
  };
  const scans = sharedImages?.scans ?? new FolderScans();
  const add = (record: ModuleRecord): void => {
    const shared = sharedImages?.imageOf(record, request, memory, locate);
    images.push(shared ?? new Image(locate(record), request, memory, scans));
  };
  dump.modules.forEach(add);
  dump.moreModules?.(images.find(({ record }) => record.isExecutable)?.module ?? null).forEach(add);
  images.sort(byStart);

  for (const { name, needsLibrary } of demanding) {
    const needed = images.filter((image) => !image.module && needsLibrary?.(image.name));
    if (needed.length === 0) continue;
    const count = plural(needed.length, `${name} library`, `${name} libraries`);
    throw new InputError(
      `the program is linked dynamically, and ${count} could not be found: ${listed(needed)}.`,
      'locate-libraries',
    );
  }
}
