// Lines for a finding on Go's heap. Its DWARF has none for types or globals.
import type { Finding } from '../../../../shared/contract.ts';
import { claimNamed } from '../../../../shared/contract/heap-claims.ts';
import { formatLocation } from '../../../../shared/text/format.ts';
import { code } from '../../../../shared/text/names.ts';
import { fact, type HeapEvidence } from '../../../analysis/findings/evidence.ts';
import { fieldNames } from '../../../analysis/findings/heap/holder-words.ts';
import {
  Lines,
  MAX_LINES,
  nameIn,
  type Program,
  type SourceSearch,
  type Use,
  wordFor,
} from '../../../analysis/findings/source/lines.ts';
import type { Site } from '../../../models/heap.ts';

const MAX_FILES = 200;
const ADDING = String.raw`Store|LoadOrStore|Push\w*|Write\w*|Add\w*|Put|Set`;

const isSampled = ({ location, category }: Site): boolean =>
  category !== 'function' && (location?.file.endsWith('.go') ?? false);

/** Adds where the heap profile saw a holder's entries allocated, or else what most of its bytes are. */
function withAllocation({ sites }: HeapEvidence, finding: Finding): Finding {
  const claims = [claimNamed(finding.heapClaims, 'entries'), claimNamed(finding.heapClaims, 'bulk')];
  const site = claims.flatMap((claim) => claim?.sites.map((index) => sites[index]) ?? []).find(isSampled);
  if (!site?.location) return finding;
  const text = `Go’s heap profile saw some of the ${code(site.name)} allocated at ${formatLocation(site.location)}`;
  return {
    ...finding,
    evidence: [...finding.evidence, fact(text, site, null)],
    ...(!finding.location && {
      location: site.location,
      locationLabel: `some of the ${code(site.name)} were allocated here`,
    }),
  };
}

export function withHeapLines(evidence: HeapEvidence, findings: Finding[]): Finding[] {
  if (!evidence.threads.some(({ kind }) => kind === 'goroutine')) return findings;
  return findings.map((finding) => {
    const held = claimNamed(finding.heapClaims, 'charged')?.held[0];
    // No file is known to declare the field, so only the search can use its name.
    const field = held && fieldNames(evidence, held).at(0);
    return withAllocation(evidence, field ? { ...finding, holderName: code(field) } : finding);
  });
}

/** The lines that add to a global or a field, in the files of its package that the trace names. */
export function searchGo(finding: Finding, program: Program): SourceSearch | null {
  const held = claimNamed(finding.heapClaims, 'charged')?.held[0];
  const goFiles = held ? program.files().filter(({ file }) => file.endsWith('.go')) : [];
  if (!held || goFiles.length === 0) return null;
  const { holder, object } = held;
  const owner = program.siteOf(holder.by === 'field' ? holder.steps[0] : object);
  const name = nameIn(holder.by === 'self' ? code(owner.name) : finding.holderName);
  if (!name || owner.isLibrary !== false) return null;
  const [home] = owner.name.split('.');
  const clause = `package ${home}`;
  const isNear = (file: string): boolean => file.split('/').at(-2) === home;
  const files = goFiles
    // Its folder is usually named after it.
    .toSorted((a, b) => Number(isNear(b.file)) - Number(isNear(a.file)))
    .slice(0, MAX_FILES)
    .map((file) => new Lines(file, program.source))
    .filter(({ all }) => all.some((line) => line.trim() === clause));
  const matching = (pattern: string, does: (word: string) => string): Use[] =>
    files.flatMap((lines) => lines.matching(new RegExp(pattern), does));
  const word = (holder.by === 'self' ? String.raw`(?<!\.)` : String.raw`\.`) + wordFor(name);
  const adding = [
    ...matching(String.raw`${word}(?:\[.*\])+\s*=(?!=)`, () => `stores into ${code(name)}`),
    ...matching(String.raw`${word}\s*=\s*append\(`, () => `appends to ${code(name)}`),
    ...matching(String.raw`${word}\s*<-`, () => `sends on ${code(name)}`),
    ...matching(String.raw`${word}\.(${ADDING})\(`, (verb) => `calls ${verb} on ${code(name)}`),
  ];
  return { uses: adding.slice(0, MAX_LINES), replacesLine: true };
}
