// A dump has no line for the statement that stores a value. Where the source is at hand, a search leads to some.
import type { Finding, TraceQueries } from '../../../shared/contract.ts';
import { formatLocation } from '../../../shared/format.ts';
import { code } from '../../../shared/names.ts';
import { lineOf, type SourceLocation } from '../../../shared/source.ts';
import { spanFits } from '../../../shared/span.ts';

const MAX_LINES = 3;
/** One line of a minified script is all of it. */
const MAX_LINE_CHARACTERS = 400;
const COMMENT = /^\s*(?:\/\/|\/?\*|--|import\s)/;
const SUBSCRIBING = String.raw`on|once|add\w*(?:Listener|Observer|Handler)|subscribe\w*|register\w*`;
const ADDING = String.raw`put\w*|add\w*|set|push|unshift|offer\w*|compute\w*|merge|append|enqueue|next|write\w*|schedule\w*|submit|execute`;
const HANDS_ITSELF = new RegExp(
  String.raw`\.(?:(${SUBSCRIBING})\s*\(.*\bthis\b|(${ADDING})\s*\([^()]*\bthis\s*[,)])`,
);
const CUTS = /\.(slice|substring|substr|split|match|matchAll|exec)\s*\(/;
const VIEWS = /\.(subarray|subList)\s*\(/;
const HASKELL_CUTS = /\b((?:take|drop|break|span|split|strip)\w*|words|lines)\b/;
const HASKELL_FORKS = /\b(fork(?:IO|OS|On|Finally)\w*|async\w*)\b/;
const HASKELL_LOCKS = /\b((?:modify|with|take)MVar\w*|waitQSemN?)\b/;
const HASKELL_STORES =
  /\b((?:insert|alter)\w*'?|(?:atomicM|m)odify(?:IORef|TVar|MVar)\w*'?|write(?:IORef|TVar|\w*Queue|\w*Chan)|putT?MVar)(?![\w'])/;

interface Use {
  location: SourceLocation;
  /** Completes "this line …", and says no more than its text shows. */
  does: string;
}

/** The lines of a file without comments, or none. */
class Lines {
  readonly all: string[];
  private readonly file: SourceLocation | null | undefined;

  constructor(file: SourceLocation | null | undefined, source: TraceQueries['source']) {
    const found = file && source(file);
    const lines = found?.status === 'found' ? found.text.split('\n') : [];
    const fits = file && spanFits(file, (line) => lines[line - 1]);
    this.file = file;
    this.all = fits
      ? lines.map((line) => (line.length > MAX_LINE_CHARACTERS || COMMENT.test(line) ? '' : line))
      : [];
  }

  /** `does` gets the first group that matched, as code. */
  matching(pattern: RegExp, does: (word: string) => string, [from, to] = [0, this.all.length]): Use[] {
    const { file } = this;
    return this.all
      .slice(from, to)
      .flatMap((line, at) => {
        const match = pattern.exec(line);
        return match && file
          ? { location: lineOf(file, from + at + 1), does: does(code(match.slice(1).find(Boolean) ?? '')) }
          : [];
      })
      .slice(0, MAX_LINES);
  }
}

const nameIn = (quoted: string | null | undefined): string | undefined =>
  /([#\w$]+)`$/.exec(quoted ?? '')?.[1];
const wordFor = (name: string): string => String.raw`(?<![\w$#])${name.replaceAll('$', '\\$')}(?![\w$])`;
const isOfThreads = (rule: Finding['rule']): boolean => rule === 'deadlock' || rule === 'stuck-threads';
const calls = (word: string): string => `calls ${word}`;

/** In Haskell a value is mostly stored by the definition that builds it, which starts in the first column. */
function usesInDefinition(
  { location, kind, rule, entryName, entryFile }: Finding,
  source: TraceQueries['source'],
): Use[] {
  const lines = new Lines(location ?? entryFile, source);
  const name = nameIn(entryName);
  const storing = (word: string): string => `stores with ${word}`;
  if (!location) {
    const both = name && new RegExp(`^(?=.*${wordFor(name)}).*?${HASKELL_STORES.source}`);
    return both ? lines.matching(both, (word) => `names ${entryName} and ${storing(word)}`) : [];
  }
  const starts = lines.all.flatMap((line, at) => (/^\S/.test(line) ? at : []));
  const range: [number, number] = [
    starts.findLast((at) => at < location.line) ?? 0,
    starts.find((at) => at >= location.line) ?? lines.all.length,
  ];
  const [pattern, does] = isOfThreads(rule)
    ? [kind === 'leak' ? HASKELL_FORKS : HASKELL_LOCKS, calls]
    : [HASKELL_STORES, storing];
  const within = [
    ...(rule === 'pinned-slices' ? lines.matching(HASKELL_CUTS, calls, range) : []),
    ...lines.matching(pattern, does, range),
  ];
  const [uses, where] =
    within.length > 0 || rule === 'large-global'
      ? [within, 'definition']
      : [lines.matching(pattern, does), 'file'];
  const isElsewhere = name && uses.length === 0 && entryFile && entryFile.module !== location.module;
  if (isElsewhere) {
    const declaring = new Lines(entryFile, source);
    const applied = new RegExp(String.raw`^(?!data |newtype |module )(?!.*::).*${wordFor(name)} [\w(\[]`);
    return [
      ...declaring.matching(applied, () => `names the constructor ${entryName}`),
      ...declaring.matching(HASKELL_STORES, (word) => `${storing(word)}, in the module of ${entryName}`),
    ];
  }
  return uses.map((use) => ({ ...use, does: `${use.does}, in the same ${where}` }));
}

function usesOfEntries({ entryName }: Finding, lines: Lines): Use[] {
  const name = nameIn(entryName);
  const handed = (variable: string, what: string): Use[] =>
    lines.matching(
      new RegExp(
        String.raw`(?:\.(${SUBSCRIBING}|${ADDING})|\b(setInterval|setTimeout))\s*\((?:[^()]*,\s*)?${wordFor(variable)}\s*[,)]`,
      ),
      (word) => `hands ${what} to ${word}`,
    );
  if (name && entryName?.startsWith('`function ')) return handed(name, code(name));
  const made =
    name && new RegExp(String.raw`([\w$]+)\s*=\s*new\s+${wordFor(name)}`).exec(lines.all.join('\n'));
  return [
    ...lines.matching(HANDS_ITSELF, (word) => `hands \`this\` to ${word}`),
    ...(made ? handed(made[1], `a new ${entryName}, named ${code(made[1])},`) : []),
  ];
}

/** The most telling first. */
function usesOfHolder(finding: Finding, source: TraceQueries['source']): Use[] {
  const { holderName, holderFiles, entryFile, rule } = finding;
  const entries = new Lines(entryFile, source);
  const name = nameIn(holderName);
  if (!name) return usesOfEntries(finding, entries);
  const files = (holderFiles ?? []).map((file) => new Lines(file, source));
  const matching = (pattern: RegExp | string, does: (word: string) => string, within = files): Use[] =>
    within.flatMap((lines) => lines.matching(new RegExp(pattern), does));
  const word = wordFor(name);
  const called = (verbs: string, within = '', target = holderName): Use[] =>
    matching(String.raw`${word}${within}\s*\??\.\s*(${verbs})\s*\(`, (verb) => `calls ${verb} on ${target}`, [
      ...files,
      entries,
    ]);
  const adding = [
    ...usesOfEntries(finding, entries),
    ...called(ADDING),
    ...called(ADDING, String.raw`\.get\([^()]*\)`, `a value from ${holderName}`),
    ...matching(
      String.raw`${word}\s*(?:\[[^\]]*\]\s*(?:\?\?|\|\|)?=(?!=)|\+=)`,
      () => `stores into ${holderName}`,
    ),
    ...matching(
      String.raw`\.(addAll|assign)\(\s*(?:this\.)?${word}\s*,`,
      (verb) => `hands ${holderName} to ${verb}`,
    ),
  ];
  const declared = matching(
    String.raw`${word}\s*(?:=(?![=>])|;)`,
    () => `declares or sets ${holderName}`,
  ).slice(0, 1);
  return [
    ...(rule === 'sliced-strings' ? matching(CUTS, calls) : []),
    ...(adding.length > 0
      ? [...adding, ...declared]
      : [...called(SUBSCRIBING), ...declared, ...matching(word, () => `uses ${holderName}`)]),
    ...matching(VIEWS, (view) => `calls ${view}, whose result keeps the whole`),
  ];
}

export function withSourceLines(finding: Finding, source: TraceQueries['source']): Finding {
  const isHaskell = /\.l?hs$/.test((finding.location ?? finding.entryFile)?.file ?? '');
  if (isOfThreads(finding.rule) ? !isHaskell : !finding.heapClaims) return finding;
  const all = isHaskell ? usesInDefinition(finding, source) : usesOfHolder(finding, source);
  const uses = Array.from(
    Map.groupBy(all, ({ location }) => `${location.file}:${location.line}`).values(),
    ([use]) => use,
  );
  const first = uses.at(0);
  if (!first) return finding;
  const isOfClosures = !finding.entryName || finding.entryName.startsWith('`function ');
  // The line of a closure, or one that a compiler recorded for the making of a value, is better than a guess.
  const isBetter = !finding.location || (!isHaskell && (!isOfClosures || finding.rule !== 'captured'));
  const facts = uses
    .filter(({ location }) => isBetter || location.line !== finding.location?.line)
    .map(({ location, does }) => ({
      text: `By a search of the source, ${formatLocation(location)} ${does}`,
      location,
      subject: null,
    }));
  return {
    ...finding,
    evidence: [...finding.evidence, ...facts],
    ...(isBetter && {
      location: first.location,
      locationLabel: `a guess from the source: this ${first.does}`,
    }),
  };
}
