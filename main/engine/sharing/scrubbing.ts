// Paths and addresses are allowed to leave, but not the parts of them that name a person or hold a secret.

const SEPARATOR = String.raw`[\\/]+`;
const NAME_END = String.raw`(?=$|[\\/\s"'\`),;:])`;
/** Where an absolute path starts: not in the middle of a relative one, nor after a URL's host. */
const PATH_START = String.raw`(?<=^|[^\w./\\~:-]|\W:|-[IL]|file://)(?:/?[a-z]:)?`;
/** `/home/NAME`, `C:\Users\NAME`, `/nfs/site/home/NAME`. A name may have spaces if the path goes on. */
const ANY_HOME = new RegExp(
  String.raw`${PATH_START}(?:${SEPARATOR}[^\\/\s]{1,100}){0,8}?${SEPARATOR}(?:homes?|Users)${SEPARATOR}((?:[^\\/\s]+ ){1,3}[^\\/\s]+(?=[\\/])|[^\\/\s"'\`),;:]+)`,
  'gi',
);
const URL_SECRETS = /\b([a-z][a-z\d+.-]{1,20}:\/\/)(?:[^\s/@]{1,500}@)?([^\s?#]*)(?:[?#][^\s)]*)?/gi;

const literally = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
const lastPart = (path: string): string => path.split(/[\\/]/).findLast(Boolean) ?? '';

/**
 * Makes a function that spells home folders as `~`, and takes passwords and queries out of URLs.
 * Names that are only the end of a path, as `NAME/app.js` is, are recognised from the whole `paths`.
 */
export function scrubber(ownHome: string, paths: string[]): (text: string) => string {
  const home = ownHome.replace(/[\\/]+$/, '');
  const spellings = lastPart(home)
    ? [home, home.replaceAll('\\', '/'), encodeURI(home.replaceAll('\\', '/'))]
    : [];
  const names = new Set(paths.flatMap((path) => Array.from(path.matchAll(ANY_HOME), ([, name]) => name)));
  if (lastPart(home)) names.add(lastPart(home));
  const anyOf = (texts: Iterable<string>): string => Array.from(texts, literally).join('|') || '(?!)';
  const known = new RegExp(
    String.raw`(?<![\w.-])(?:${anyOf(spellings)})${NAME_END}|(?<=^|[\s(])(?:${anyOf(names)})(?=[\\/])`,
    'g',
  );
  return (text) =>
    /[\\/]/.test(text) ? text.replace(URL_SECRETS, '$1$2').replace(known, '~').replace(ANY_HOME, '~') : text;
}
