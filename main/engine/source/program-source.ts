// The files of a program's modules, for a runtime that reads declarations.
import { type SourceLocation, type SourceSettings, wholeLine } from '../../../shared/source/location.ts';
import type { ProgramSource } from '../../models/contents.ts';
import type { TraceData } from '../trace-data.ts';
import { chosenFolders } from './access.ts';
import { readSource } from './candidates.ts';
import type { SourceFinder } from './finder.ts';
import { PackageFinder, packageOfUnit } from './packages.ts';

/** After this, files that were edited or added are seen. */
const REUSE_MS = 30_000;

function sourceWith(data: TraceData, finder: SourceFinder, settings: SourceSettings): ProgramSource {
  const packages = new PackageFinder();
  return {
    filesOf(unit, module) {
      const name = `${module.replaceAll('.', '/')}.hs`;
      // Only `Main` can be in a file of any name, and the compiler may have recorded which.
      const recorded = data
        .rows('sites')
        .flatMap(({ location }) => (location?.module === module ? location : []))
        .filter(({ file }) => module === 'Main' || file.endsWith(name));
      const locations = new Map<string, SourceLocation>(recorded.map((one) => [one.file, one]));
      if (locations.size === 0) locations.set(name, { ...wholeLine(name, 1), module, unit });
      const paths = locations.values().flatMap((location) => {
        const found = finder.find(location, settings);
        return found.status === 'found' ? [found.path] : found.status === 'ambiguous' ? found.candidates : [];
      });
      const wanted = packageOfUnit(unit);
      return [...new Set(paths)].flatMap((path) => {
        const [text, owner] = [readSource(path, chosenFolders(settings)), packages.packageOf(path)];
        const isOther =
          owner?.name === wanted?.name &&
          wanted?.version &&
          owner?.version &&
          wanted.version !== owner.version;
        return text === null || isOther ? [] : { text, manifest: owner?.manifest ?? null };
      });
    },
  };
}

/** Gives the same object for as long as what was read from it can be reused. */
export function programSource(
  data: TraceData,
  finder: SourceFinder,
  settingsNow: () => SourceSettings,
): () => ProgramSource {
  let last: { key: string; until: number; source: ProgramSource } | undefined;
  return () => {
    const settings = settingsNow();
    const key = JSON.stringify(settings);
    if (last?.key !== key || Date.now() > last.until)
      last = { key, until: Date.now() + REUSE_MS, source: sourceWith(data, finder, settings) };
    return last.source;
  };
}
