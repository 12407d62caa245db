// A heap dump of Java or JavaScript has no line for a field. Where the source is at hand, its name leads to some.
import type { Finding, TraceQueries } from '../../../shared/contract.ts';
import { formatLocation } from '../../../shared/format.ts';
import { lineOf } from '../../../shared/source.ts';

const MAX_LINES = 3;
const ADDING = String.raw`(?:put\w*|add\w*|set|push|unshift|offer\w*|compute\w*|merge|append|enqueue|on|once|subscribe|register)`;

/** The lines that call an adding method on a name or store into it, and the first that declares or assigns it. */
export function linesUsing(name: string, text: string): { adding: number[]; declaring: number | null } {
  const word = String.raw`(?<![\w$#])${name.replaceAll('$', '\\$')}(?![\w$])`;
  const adds = new RegExp(
    String.raw`${word}(?:\.get\([^()]*\))?\s*(?:\??\.\s*${ADDING}\s*\(|\[[^\]]*\]\s*(?:\?\?|\|\|)?=(?!=)|\+=)`,
  );
  const declares = new RegExp(String.raw`${word}\s*(?:=(?![=>])|;)`);
  const lines = text.split('\n').map((line) => (/^\s*(?:\/\/|\/?\*)/.test(line) ? '' : line));
  const numbers = (pattern: RegExp): number[] =>
    lines.flatMap((line, at) => (pattern.test(line) ? at + 1 : []));
  return { adding: numbers(adds), declaring: numbers(declares).at(0) ?? null };
}

export function withSourceLines(finding: Finding, source: TraceQueries['source']): Finding {
  const { holderName: quoted, holderFile: file } = finding;
  const name = quoted && /^`([#\w$]+)`$/.exec(quoted)?.[1];
  const found = name && file && source(file);
  if (!found || found.status !== 'found') return finding;
  const { adding, declaring } = linesUsing(name, found.text);
  const uses = [
    ...adding.slice(0, MAX_LINES).map((line) => ({ line, verb: 'adds to' })),
    ...(declaring === null ? [] : [{ line: declaring, verb: 'declares or sets' }]),
  ].map(({ line, verb }) => ({ location: lineOf(file, line), verb }));
  const first = uses.at(0);
  if (!first) return finding;
  const facts = uses.map(({ location, verb }) => ({
    text: `By a search for its name, ${formatLocation(location)} ${verb} ${quoted}`,
    location,
    subject: null,
  }));
  // The line of a closure or a thunk says more than that of its holder.
  const isBetter = !finding.location || finding.rule === 'accumulation' || finding.rule === 'large-global';
  return {
    ...finding,
    evidence: [...finding.evidence, ...facts],
    ...(isBetter && {
      location: first.location,
      locationLabel: `this ${first.verb} ${quoted}, going by the name alone`,
    }),
  };
}
