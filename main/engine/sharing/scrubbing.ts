// Paths and addresses are allowed to leave, but not the parts of them that name a person or hold a secret.
import { sourceLanguage } from '../../../shared/source/languages.ts';

const SEPARATOR = String.raw`[\\/]+`;
const NAME_END = String.raw`(?=$|[\\/\s"'\`),;:])`;
/** Where an absolute path starts: not in the middle of a relative one, nor after a URL's host. */
const PATH_START = String.raw`(?<=^|[^\w./\\~:-]|\W:|-[IL]|file://)(?:/?[a-z]:)?`;
/** A `home` or `users` folder below one of these is a part of the program. */
const CODE_FOLDER = String.raw`(?:src|lib|include|apps?|pages|routes|views|components|dist|pkg|node_modules|site-packages)[\\/]`;
const OUTER_FOLDER = String.raw`${SEPARATOR}(?!${CODE_FOLDER})[^\\/\s]{1,100}`;
/** `/home/NAME`, `C:\Users\NAME`, `/nfs/site/home/NAME`. A name may have spaces if the path goes on. */
const ANY_HOME = new RegExp(
  String.raw`${PATH_START}(?:${OUTER_FOLDER}){0,8}?${SEPARATOR}(?:homes?|Users)${SEPARATOR}((?:[^\\/\s]+ ){1,3}[^\\/\s]+(?=[\\/])|[^\\/\s"'\`),;:]+)(?=([\\/])|)`,
  'gi',
);
/** Tools that keep their packages in a home folder show where one is. */
const TOOL_FOLDERS = [
  String.raw`\.(?:asdf|bun|cabal|cargo|conan2?|conda|ghc|ghcup|ivy2|local|m2|nix-profile|npm|nvm)`,
  String.raw`\.(?:pyenv|rbenv|rustup|sdkman|stack|virtualenvs|volta|vscode-server)`,
  String.raw`\.cache[\\/](?:bazel|cabal|deno|go-build|pypoetry|uv)|\.gradle[\\/]caches`,
  String.raw`AppData|(?:ana|mini)conda3|miniforge3|go[\\/]pkg[\\/]mod`,
].join('|');
const ABOVE_TOOLS = new RegExp(
  String.raw`^(?:file://(?:/(?=[a-z]:))?)?((?:[a-z]:)?[\\/].+?)[\\/](?:${TOOL_FOLDERS})[\\/]`,
  'i',
);
/** Such tools are also installed for everyone. */
const SYSTEM_FOLDER =
  /^(?:\/(?:opt|srv|var\/lib|usr(?:\/(?:local|share|lib))?)|[a-z]:[\\/](?:ProgramData|tools))$/i;
/** Accounts that name nobody, and whose names are those of ordinary folders too. */
const IMPERSONAL = /^(?:admin|app|build|daemon|dev|git|java|nobody|node|python|root|runner|test|user|www)$/i;
const URL_SECRETS =
  /\b([a-z][a-z\d+.-]{1,20}:\/\/)(?:[^\s/@]{1,500}@)?((?:(?!%3F)[^\s?#])*)(?:(?:[?#]|%3F)[^\s)]*)?/gi;
/** Node makes a URL of a script's path, which turns the `?` of its query into `%3F`. */
const SCRIPT_QUERY = /(\.(?:[cm]?[jt]sx?|html?|vue|svelte|wasm|json|(?:js)?bundle))(?:\?|%3F|%23)[^\s)\0]+/gi;
const DATA_URL = /\bdata:[a-z]+\/[\w.+-]+[;,].*/s;
/** The folders of an absolute path in a sentence. A name may be a few words. */
const FOLDERS = /(?<=^|[\s(“])(?:[a-z]:)?[\\/](?:(?:[^\\/\s]{1,255} ){0,3}[^\\/\s]{1,255}[\\/])+/gi;

const literally = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
const anyOf = (texts: Iterable<string>): string => Array.from(texts, literally).join('|') || '(?!)';
const lastPart = (path: string): string => path.split(/[\\/]/).findLast(Boolean) ?? '';

/** `/srv/shop/users/model.js` is a file about users, not a user's folder. */
const isPerson = ([, name, more]: (string | undefined)[]): boolean =>
  more !== undefined || sourceLanguage(name ?? '') === undefined;

/** A message with only the last part of each path in it. */
export const withoutFolders = (message: string): string => message.replace(FOLDERS, '');

function homeHider(homes: string[], logins: string[]): (text: string) => string {
  const spellings = homes.flatMap((home) => {
    const forward = home.replaceAll('\\', '/');
    return [home, forward, encodeURI(forward.toWellFormed())];
  });
  // One home can be inside another.
  spellings.sort((a, b) => b.length - a.length);
  const known = new RegExp(String.raw`(?<![\w.-])(?:${anyOf(new Set(spellings))})${NAME_END}`, 'g');
  const named = new RegExp(
    String.raw`${PATH_START}(?:${OUTER_FOLDER}){0,5}?${SEPARATOR}(?:${anyOf(logins)})${NAME_END}`,
    'gi',
  );
  return (text) =>
    text
      .replace(known, '~')
      .replace(ANY_HOME, (...match: string[]) => (isPerson(match) ? '~' : match[0]))
      .replace(named, '~');
}

/**
 * Makes a function that spells home folders as `~`, and takes passwords and queries out of URLs.
 * A known home may be `~NAME`, for a login whose folder is not known.
 * Names that are only the end of a path, as `NAME/app.js` is, are recognised from the whole `sourcePaths`.
 * `otherPaths` only show where homes are.
 */
export function scrubber(
  knownHomes: string[],
  sourcePaths: string[],
  otherPaths: string[] = [],
): (text: string) => string {
  const paths = [...sourcePaths, ...otherPaths];
  const shown = paths
    .flatMap((path) => ABOVE_TOOLS.exec(path)?.[1] ?? [])
    .filter((home) => !SYSTEM_FOLDER.test(home));
  const logins = knownHomes
    .flatMap((home) => /^~(.+)/.exec(home)?.[1] ?? [])
    .filter((login) => !IMPERSONAL.test(login));
  const homes = [...new Set([...knownHomes, ...shown])]
    .map((home) => home.replace(/[\\/]+$/, ''))
    .filter((home) => /^([a-z]:)?[\\/]/i.test(home));
  const hideHomes = homeHider(homes, logins);
  const people = paths.flatMap((path) =>
    [...path.matchAll(ANY_HOME)].filter(isPerson).map(([, name]) => name),
  );
  // An account called `app` or `test` must not take the project's folder of that name with it.
  const folders = new Set(sourcePaths.flatMap((path) => hideHomes(path).split(/[\\/]/)));
  const names = new Set([...people, ...logins, ...homes.map(lastPart)]).difference(folders);
  const leadingName = new RegExp(String.raw`(?<=^|[\s(\`\0])(?:${anyOf(names)})(?=[\\/])`, 'g');
  return (text) =>
    hideHomes(
      text.replace(DATA_URL, '(data: URL)').replace(SCRIPT_QUERY, '$1').replace(URL_SECRETS, '$1$2'),
    ).replace(leadingName, '~');
}
