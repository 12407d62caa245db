// Python has no private fields, so what adds to a holder is often in a file that imports its module.
import type { Finding } from '../../../../shared/contract.ts';
import { claimNamed } from '../../../../shared/contract/heap-claims.ts';
import { searchByHolder } from '../../../analysis/findings/source/holders.ts';
import { Lines, type Program, type SourceSearch, wordFor } from '../../../analysis/findings/source/lines.ts';

const MAX_FILES = 200;

export function searchImporters(finding: Finding, program: Program): SourceSearch | null {
  const cache = claimNamed(finding.heapClaims, 'memoized')?.cache;
  // The dump itself has that line.
  if (cache !== undefined && program.siteOf(cache).location) return { uses: [], replacesLine: false };
  const own = finding.holderFiles ?? [];
  const module = /(\w+)(?:\/__init__)?\.py$/.exec(own.at(0)?.file ?? '')?.[1];
  if (!module) return null;
  const imports = new RegExp(String.raw`^\s*(?:from|import)\s.*${wordFor(module)}`);
  const importers = program
    .files()
    .filter(({ file }) => file.endsWith('.py') && !own.some((one) => one.file === file))
    .slice(0, MAX_FILES)
    .filter((file) => {
      const lines = new Lines(file, program.source);
      return [...lines.all, ...lines.imports.map(({ text }) => text)].some((line) => imports.test(line));
    });
  return searchByHolder({ ...finding, holderFiles: [...own, ...importers] }, program);
}
