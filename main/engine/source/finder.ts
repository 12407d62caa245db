import { join } from 'node:path';
import {
  type SourceLocation,
  type SourceLookup,
  type SourceSettings,
  sourceKey,
} from '../../../shared/source/location.ts';
import { chosenFolders, hasSourceExtension } from './access.ts';
import { decide, readSource, weigh } from './candidates.ts';
import { FolderIndex } from './folder-index.ts';
import { moduleFit } from './modules.ts';
import { packageOfUnit } from './packages.ts';
import { segmentsOf, suffixesUnder, withoutPrefix } from './paths.ts';

/** No real source path is longer. */
const MAX_PATH_CHARACTERS = 4096;

/** Finds the file on this machine that a recorded location means. */
export class SourceFinder {
  readonly #indexes = new Map<string, FolderIndex>();
  readonly #walksOnce: boolean;

  /** `walksOnce` is for a short-lived finder that looks for many files. */
  constructor(walksOnce = false) {
    this.#walksOnce = walksOnce;
  }

  find(location: SourceLocation, settings: SourceSettings): SourceLookup {
    const searchable = location.file.length <= MAX_PATH_CHARACTERS && hasSourceExtension(location.file);
    const lookup =
      chosenFile(location, settings) ??
      (searchable ? (mappedFile(location, settings) ?? this.#search(location, settings.folders)) : null);
    return lookup ?? { status: 'missing', searched: chosenFolders(settings) };
  }

  #search(location: SourceLocation, folders: string[]): SourceLookup | null {
    const direct = folders.flatMap((folder) => suffixesUnder(folder, location.file));
    const nearby = weigh(direct, location, folders);
    if (nearby.at(0)?.certain) return decide(nearby);

    const name = segmentsOf(location.file).at(-1) ?? '';
    const indexed = folders.flatMap((folder) => this.#indexOf(folder).filesNamed(name));
    return decide(weigh([...direct, ...indexed], location, folders));
  }

  #indexOf(folder: string): FolderIndex {
    const index = this.#indexes.get(folder) ?? new FolderIndex(folder, this.#walksOnce);
    this.#indexes.set(folder, index);
    return index;
  }
}

function chosenFile(location: SourceLocation, settings: SourceSettings): SourceLookup | null {
  const path: string | undefined = settings.choices[sourceKey(location)];
  const text = path === undefined ? null : readSource(path, chosenFolders(settings));
  return text === null ? null : { status: 'found', path, text };
}

/** A mapping for the package is taken at its word. One for a path can fit several packages, so it is checked. */
function mappedFile(location: SourceLocation, settings: SourceSettings): SourceLookup | null {
  const folders = chosenFolders(settings);
  const names = [location.unit, packageOfUnit(location.unit)?.name];
  for (const { to } of settings.mappings.filter(({ from }) => names.includes(from))) {
    for (const path of suffixesUnder(to, location.file)) {
      const text = readSource(path, folders);
      if (text !== null && moduleFit(text, location) !== 'other') return { status: 'found', path, text };
    }
  }
  for (const { from, to } of settings.mappings.toSorted(
    (left, right) => right.from.length - left.from.length,
  )) {
    const rest = withoutPrefix(location.file, from);
    const [mapped] = rest === null ? [] : weigh([join(to, ...segmentsOf(rest))], location, folders);
    if (mapped) return { status: 'found', path: mapped.path, text: mapped.text };
  }
  return null;
}
