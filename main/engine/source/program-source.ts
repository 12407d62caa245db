// The files of a program's modules, for a runtime that reads declarations.
import { type SourceLocation, type SourceSettings, wholeLine } from '../../../shared/source/location.ts';
import { lazy } from '../../../shared/util/lazy.ts';
import type { ProgramSource } from '../../models/contents.ts';
import type { TraceData } from '../trace-data.ts';
import { chosenFolders } from './access.ts';
import { readSource } from './candidates.ts';
import { SourceFinder } from './finder.ts';
import { PackageFinder, packageOfUnit } from './packages.ts';

/** After this, files that were edited or added are seen. */
const REUSE_MS = 30_000;

function sourceWith(data: TraceData, settings: SourceSettings): ProgramSource {
  const [finder, packages] = [new SourceFinder(true), new PackageFinder()];
  const byModule = lazy(() =>
    Map.groupBy(
      data.rows('sites').flatMap(({ location }) => location ?? []),
      ({ module }) => module,
    ),
  );
  function pathsOf(location: SourceLocation): string[] {
    const found = finder.find(location, settings);
    return found.status === 'found' ? [found.path] : found.status === 'ambiguous' ? found.candidates : [];
  }
  return {
    filesOf(unit, module) {
      const name = `${module.replaceAll('.', '/')}.hs`;
      // `Main` can be in a file of any name, and the compiler may have recorded which.
      const recorded = (byModule().get(module) ?? []).filter(
        ({ file }) => module === 'Main' || file.endsWith(name),
      );
      const files = new Map(recorded.map((location) => [location.file, location]));
      const paths = new Set([...files.values()].flatMap(pathsOf));
      const wanted = packageOfUnit(unit);
      return (paths.size > 0 ? [...paths] : pathsOf({ ...wholeLine(name, 1), module, unit })).flatMap(
        (path) => {
          const [text, owner] = [readSource(path, chosenFolders(settings)), packages.packageOf(path)];
          const versions = owner?.name === wanted?.name ? [owner?.version, wanted?.version] : [];
          const isOtherVersion = new Set(versions.filter(Boolean)).size > 1;
          return text === null || isOtherVersion ? [] : { text, manifest: owner?.manifest ?? null };
        },
      );
    },
  };
}

/** Gives the same object for as long as what was read from it can be reused. */
export function programSource(data: TraceData, settingsNow: () => SourceSettings): () => ProgramSource {
  let last: { key: string; until: number; source: ProgramSource } | undefined;
  return () => {
    const settings = settingsNow();
    const key = JSON.stringify(settings);
    if (last?.key !== key || Date.now() > last.until)
      last = { key, until: Date.now() + REUSE_MS, source: sourceWith(data, settings) };
    return last.source;
  };
}
