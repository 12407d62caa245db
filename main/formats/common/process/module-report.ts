// What was found for each module, and what to do about the rest.
import type { LoadedModule } from '../../../../shared/contract.ts';
import type { Problem } from '../../../../shared/input/problems.ts';
import { formatAddress } from '../../../../shared/text/format.ts';
import { VDSO } from '../../../target/module.ts';
import { TABLE_SECTIONS } from '../../../unwind/cfi/tables.ts';
import type { ProcessDump } from './dump.ts';
import type { Image } from './image.ts';

type System = ProcessDump['system'];

const MAX_NAMED = 4;

export function listed(missing: Pick<Image, 'name' | 'otherBuild'>[]): string {
  const names = missing.map(({ name, otherBuild }) => name + (otherBuild ? ' (another build)' : ''));
  const more = names.length > MAX_NAMED ? ` and ${names.length - MAX_NAMED} more` : '';
  return names.slice(0, MAX_NAMED).join(', ') + more;
}

function whyMissing({ record, otherBuild }: Image, system: System): string {
  if (system !== 'Linux') return `The programs and symbols of ${system} are not read.`;
  if (record.path === VDSO) return 'The kernel supplies it, and the dump has no copy.';
  return otherBuild ? `${otherBuild} is another build.` : 'Its file was not found.';
}

function rowOf(image: Image, inStacks: boolean, system: System): LoadedModule {
  const { name, record, module, debug, otherBuild } = image;
  const found = debug?.describe();
  const unwindTables = TABLE_SECTIONS.filter((section) => debug?.section(section));
  if (debug?.goTable()) unwindTables.push('.gopclntab');
  const notes = found
    ? [...found.notes, ...(unwindTables.length > 0 ? [] : ['It has no unwind tables.'])]
    : [whyMissing(image, system)];
  const canBeHelped = system === 'Linux' && record.path !== VDSO && !found?.hasLines;
  return {
    name,
    path: record.path,
    isExecutable: record.isExecutable,
    start: formatAddress(image.start),
    end: formatAddress(image.end),
    buildId: record.buildId ?? module?.elf.buildId() ?? null,
    status: module ? 'found' : debug ? 'in-dump' : otherBuild ? 'other-build' : 'missing',
    file: image.path,
    debugFile: found?.debugFile ?? null,
    symbols: found?.symbols === 'minimal' ? 'full' : (found?.symbols ?? 'none'),
    lines: found?.hasLines ?? false,
    unwindTables,
    problem: notes.join(' ') || null,
    remedy: !canBeHelped ? null : record.isExecutable && !module ? 'locate-executable' : 'locate-libraries',
    inStacks,
  };
}

/** `used` are those that stacks pass through. */
export function moduleRows(images: Image[], used: Set<Image>, system: System): LoadedModule[] {
  return images
    .map((image) => rowOf(image, used.has(image), system))
    .sort((a, b) => Number(b.isExecutable) - Number(a.isExecutable));
}

export function moduleWarnings(
  images: Image[],
  used: Set<Image>,
  system: System,
  hasOtherThreads: boolean,
): Problem[] {
  if (system !== 'Linux') {
    const message = `The symbols and unwind tables of ${system} are not read, so frames have no names, and callers are found only by frame pointers.`;
    return [{ message }];
  }
  const missing = images.filter(({ module, record }) => !module && record.path !== VDSO);
  const executable = missing.find(({ record }) => record.isExecutable);
  const libraries = missing.filter((image) => image !== executable && used.has(image));
  const warnings: Problem[] = [];
  if (executable) {
    const { otherBuild, record } = executable;
    const cause = otherBuild
      ? `${otherBuild} is another build of the executable`
      : `The executable, ${record.path}, was not found`;
    warnings.push({ message: `${cause}, so stacks lack names and frames.`, remedy: 'locate-executable' });
  }
  if (libraries.length > 0) {
    const message = `Libraries not found: ${listed(libraries)}. ${hasOtherThreads ? 'C frames' : 'Frames'} are missing.`;
    warnings.push({ message, remedy: 'locate-libraries', nativeOnly: hasOtherThreads });
  }
  const cut = images.filter((image) => used.has(image) && image.module?.elf.isCutShort);
  if (cut.length > 0) {
    const message = `Cut short: ${listed(cut)}. Names and frames may be missing. Copy the files again.`;
    warnings.push({ message, remedy: 'locate-libraries' });
  }
  return warnings;
}
