// Finds the source maps that may belong to an input's scripts. As with source, a recorded path is never opened as
// it is: its end is looked for in the folders that the user chose, and nothing outside them is read.
import { statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { unescape } from 'node:querystring';
import { readRange } from '../../../io/input-file.ts';
import { entriesOf, firstUsable, withFile } from '../../../io/side-files.ts';
import { memoize } from '../../../models/memoize.ts';
import { liesIn, unlessUnreadable } from '../access.ts';
import { filesByName, MAX_ENTRIES } from '../folder-index.ts';
import { segmentsOf } from '../paths.ts';

export interface MapFile {
  /** Where the script is or would be, beside its map. */
  script: string;
  hasScript: boolean;
  /** The same as `script` for a map that is inline. */
  path: string;
}

/** The folder of an input is not chosen, and may be one of downloads. Every opening looks through it. */
const MAX_ENTRIES_BESIDE_INPUT = 2_000;
const MAX_NAMESAKES = 50;
const TAIL_BYTES = 4096;
/** Several frameworks build into a hidden folder. */
const SKIPPED_FOLDER = /^(\.(?!(next|nuxt|output|svelte-kit|vite|webpack|build)$).*|node_modules)$/;
const LINK = /\/[/*][#@] ?sourceMappingURL=([^\s'"`*]+)\s*(?:\*\/)?\s*(?:\/\/.*\s*)*$/;
const END_OF_INLINE = /^[/*#@ ]{0,3}[\w+/=%.:;,-]{2000,}\s*(?:\*\/)?\s*(?:\/\/.*\s*)*$/;

export const isInPackage = (path: string): boolean => segmentsOf(path).includes('node_modules');

/** What the comment at the end of a script names. Of an inline map, it is only the start. */
function linkOf(script: string): string | null {
  return firstUsable([script], () =>
    withFile(script, (file) => {
      const length = Math.min(file.size, TAIL_BYTES);
      const tail = readRange(file, file.size - length, length).toString();
      return LINK.exec(tail)?.[1] ?? (END_OF_INLINE.test(tail) ? 'data:' : null);
    }),
  );
}

/** `folders` start with those that the user chose, and end with the input's own. */
export function findMapFiles(scripts: string[], folders: string[]): MapFile[] {
  const namesIn = memoize(Infinity, (folder: string) => new Set(entriesOf(folder).map(({ name }) => name)));
  const isReadable = (path: string): boolean =>
    namesIn(dirname(path)).has(basename(path)) &&
    liesIn(path, folders) &&
    unlessUnreadable(() => statSync(path).isFile()) === true;
  const indexOf = memoize(Infinity, (folder: string) =>
    filesByName(folder, {
      isWanted: (name) => /\.([cm]?js|map)$/.test(name),
      skipped: SKIPPED_FOLDER,
      maxEntries: folders.slice(0, -1).includes(folder) ? MAX_ENTRIES : MAX_ENTRIES_BESIDE_INPUT,
    }),
  );
  const named = (name: string): string[] =>
    folders.flatMap((folder) => indexOf(folder).paths.get(name)?.slice(0, MAX_NAMESAKES) ?? []);

  /** Under a folder, with as much of the recorded path as is there. */
  function direct(segments: string[], lastStart: number): string[] {
    const has = (folder: string, name: string): boolean =>
      namesIn(folder).has(name) || namesIn(folder).has(`${name}.map`);
    return folders.flatMap((folder) =>
      segments.flatMap((first, start) =>
        start <= lastStart && has(folder, first) ? join(folder, ...segments.slice(start)) : [],
      ),
    );
  }

  function mapOf(script: string): MapFile | [] {
    const beside = `${script}.map`;
    // A program can load thousands of its packages' scripts, and few of those are minified.
    if (isInPackage(script) && !isReadable(beside)) return [];
    const hasScript = isReadable(script);
    const link = hasScript ? linkOf(script) : null;
    if (link?.startsWith('data:')) return { script, hasScript, path: script };
    const linked = unescape(link?.replace(/[?#].*/s, '') ?? '');
    const candidates = link ? [join(dirname(script), linked), beside, ...named(basename(linked))] : [beside];
    const path = candidates.find((candidate) => /\.(map|json)$/.test(candidate) && isReadable(candidate));
    return path === undefined ? [] : { script, hasScript, path };
  }

  const places = scripts.flatMap((script) => {
    const segments = segmentsOf(script);
    if (isInPackage(script)) return direct(segments, segments.lastIndexOf('node_modules'));
    const name = segments.at(-1) ?? '';
    const besideMaps = named(`${name}.map`).map((map) => map.slice(0, -'.map'.length));
    return [...direct(segments, Infinity), ...named(name), ...besideMaps];
  });
  return [...new Set(places)].flatMap(mapOf);
}
