// The lines of Java, JavaScript or Python that add to a named holder, or register its entries.
import type { Finding, TraceQueries } from '../../../../shared/contract.ts';
import { code } from '../../../../shared/text/names.ts';
import {
  calls,
  type LineRange,
  Lines,
  nameIn,
  type Program,
  type SourceSearch,
  type Use,
  wordFor,
} from './lines.ts';

const SUBSCRIBING = String.raw`on|once|add\w*(?:Listener|Observer|Handler)|subscribe\w*|connect|register\w*`;
const ADDING = String.raw`put\w*|add\w*|set|push|unshift|offer\w*|compute\w*|merge|append(?:left)?|extend|insert|setdefault|enqueue|next|write\w*|schedule\w*|submit|execute`;
const HANDS_ITSELF = new RegExp(String.raw`\.(${SUBSCRIBING}|${ADDING})\s*\([^()]*\bthis\s*[,)]`);
const HANDS_CALLBACK = new RegExp(String.raw`\.(${SUBSCRIBING})\s*\(.*\bthis(?:\.|::)`);
const CUTS = /\.(slice|substring|substr|split|match|matchAll|exec)\s*\(/;
const VIEWS = /\.(subarray|subList)\s*\(/;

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
  // Elsewhere in the file, `this` is something else.
  const declaration = new RegExp(String.raw`\b(?:class|record|function)\s+${wordFor(name ?? '')}`);
  const start = name ? lines.all.findIndex((line) => declaration.test(line)) : -1;
  const own: LineRange = start < 0 ? [0, 0] : lines.blockFrom(start + 1);
  return [
    ...lines.matching(HANDS_ITSELF, (word) => `hands \`this\` to ${word}`, own),
    ...lines.matching(HANDS_CALLBACK, (word) => `calls ${word}, and uses \`this\``, own),
    ...(made ? handed(made[1], `a new ${entryName}, named ${code(made[1])},`) : []),
  ];
}

/** The most telling first. */
export function usesOfHolder(finding: Finding, source: TraceQueries['source']): Use[] {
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
    ...called(ADDING),
    ...usesOfEntries(finding, entries),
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

/** The line of a closure is better than a guess. */
export function searchByHolder(finding: Finding, { source }: Program): SourceSearch {
  const { location, entryName, rule, heapClaims } = finding;
  const isOfClosures = rule === 'captured' && (!entryName || entryName.startsWith('`function '));
  return {
    uses: heapClaims && rule !== 'stuck-threads' ? usesOfHolder(finding, source) : [],
    replacesLine: !location || !isOfClosures,
  };
}
