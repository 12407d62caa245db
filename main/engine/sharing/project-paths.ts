// The folders above a project name people, customers and tickets. A trace does not say where its project starts,
// so a folder leaves only if the trace's own paths show it to be inside one.
import { sourceLanguage } from '../../../shared/source/languages.ts';
import { distinctStandIns } from './distinct.ts';

const GAP = '…';
const SEPARATOR = /[\\/]+/;
/** Where a path starts from the top: not inside a relative one, after a URL's host or where folders are left out. */
const START = String.raw`(?<=^|[^\w./\\~:…-]|[^\w…]:|\w{2}:(?!//)|-[IL]|://)(?<!…\d+)(?:/?[a-z]:|~|\.\.(?:[\\/]\.\.)+)?`;
const PATH = new RegExp(String.raw`${START}[\\/]+(?=[^\s\\/])`, 'gi');
const NAME = /^[^\s\\/\0"'`()<>,;:]+/;
const NAME_WITH_SPACES = /^[^\\/\0\n]+(?=[\\/])/;
const SYSTEM =
  /^\/(?:usr\/(?:local\/)?(?:include|lib\w*|share|go|bin)|lib\w*|bin|rustc|nix\/store|system|apex)\//;
const PACKAGES =
  /^(?:node_modules|(?:site|dist)-packages|\.cargo|\.cabal|\.ghcup|\.rustup|\.m2|\.stack-work|dist-newstyle)$/;
const CODE_FOLDER = /^(?:apps?|cmd|components|dist|include|internal|lib|pages|pkg|routes|src|tests?|views)$/;
/** A function without a line has only the end of its path, as its module. */
const PATH_END = /^([^\\/\0\n]+)([\\/][^\\/]+)$/;

const partsOf = (path: string): string[] => path.replace(/^\/(?=[a-z]:)/i, '').split(SEPARATOR);
const numbered = (standIn: string, number: number): string => GAP + number + standIn.slice(GAP.length);
const isFromTop = (path: string): boolean => path.search(PATH) === 0;

/**
 * Makes a function that leaves out the folders above projects, in any text. Homes must be spelt `~` already.
 * With `onlySource`, paths of other things stay, as those of requests do.
 */
export function projectPaths(sourcePaths: string[], onlySource = false): (text: string) => string {
  const known = new Set(sourcePaths);
  const [folders, withFiles] = [new Set<string>(), new Set<string>()];
  for (const parts of sourcePaths.filter(isFromTop).map(partsOf)) {
    for (let end = 2; end < parts.length; end++) folders.add(parts.slice(0, end).join('/'));
    // A file straight in `/scratch` or in a home says nothing of the folders beside it.
    if (parts.length > 3 || (parts.length === 3 && (parts[0] === '~' || CODE_FOLDER.test(parts[1]))))
      withFiles.add(parts.slice(0, -1).join('/'));
  }

  /** The index of the first part that leaves. Part 0 is the top: nothing, a drive or `~`. */
  function firstKept(parts: string[]): number {
    let first = 1;
    for (let above = parts[0]; first < parts.length - 1; above += `/${parts[first++]}`)
      if (PACKAGES.test(parts[first]) || withFiles.has(above)) break;
    // The folder that has the files may be a person's own, unless it has a name that only code has.
    if (first > 4 && CODE_FOLDER.test(parts[first - 2])) first--;
    while (CODE_FOLDER.test(parts[first - 1])) first--;
    // Inside a home it is the project's.
    return parts[0] === '~' ? first - 1 : first;
  }

  const [distinct, distinctEnd] = [distinctStandIns(numbered), distinctStandIns(numbered)];
  function shortened(path: string): string {
    const parts = partsOf(path);
    const first = SYSTEM.test(path) ? 0 : firstKept(parts);
    if (first <= 1) return path;
    const separator = SEPARATOR.exec(path)?.[0][0] ?? '/';
    return distinct(path, [GAP, ...parts.slice(first)].join(separator));
  }

  /** A name has spaces only where it is that of a known folder. */
  function endOfPath(text: string, start: number, firstName: number): number {
    for (let at = firstName; ;) {
      const rest = text.slice(at, at + 255);
      const spaced = NAME_WITH_SPACES.exec(rest)?.[0];
      const isKnown = spaced !== undefined && folders.has(partsOf(text.slice(start, at) + spaced).join('/'));
      at += isKnown ? spaced.length : (NAME.exec(rest)?.[0].length ?? 0);
      const separator = /^[\\/]+(?=[^\s\\/])/.exec(text.slice(at, at + 8));
      if (!separator) return at;
      at += separator[0].length;
    }
  }

  const kept = new Set(
    sourcePaths.toSorted().flatMap((path) => partsOf(isFromTop(path) ? shortened(path) : path).slice(0, -1)),
  );

  return (text) => {
    if (known.has(text)) return isFromTop(text) ? shortened(text) : text;
    const [, folder, file] = PATH_END.exec(text) ?? [];
    if (file && sourceLanguage(file) && !/^(?:~|…\d*|\.+)$|[\s:\0]$/.test(folder))
      return kept.has(folder) || CODE_FOLDER.test(folder) ? text : distinctEnd(text, GAP + file);
    let [result, done] = ['', 0];
    for (const { 0: top, index } of text.matchAll(PATH)) {
      // That is a URL's host.
      if (index < done || (top.startsWith('//') && text[index - 1] === ':')) continue;
      const end = endOfPath(text, index, index + top.length);
      const path = text.slice(index, end);
      result += text.slice(done, index) + (onlySource && !sourceLanguage(path) ? path : shortened(path));
      done = end;
    }
    return result + text.slice(done);
  };
}
