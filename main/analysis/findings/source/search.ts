// A dump has no line for the statement that stores a value or starts a thread. Where the source is at hand, a search
// leads to some.
import type { Finding } from '../../../../shared/contract.ts';
import { formatLocation } from '../../../../shared/text/format.ts';
import type { RuntimeRules } from '../runtime-rules.ts';
import { searchByHolder } from './holders.ts';
import type { Program, SourceSearch } from './lines.ts';

const MAX_FACTS = 6;
function search(finding: Finding, program: Program, rules: RuntimeRules[]): SourceSearch {
  const { rule, heapClaims } = finding;
  if (rule !== 'deadlock' && rule !== 'stuck-threads' && !heapClaims)
    return { uses: [], replacesLine: false };
  const own = rules
    .values()
    .map((runtime) => runtime.searchSource?.(finding, program))
    .find(Boolean);
  return own ?? searchByHolder(finding, program);
}

export function withSourceLines(finding: Finding, program: Program, rules: RuntimeRules[]): Finding {
  const { uses, replacesLine } = search(finding, program, rules);
  const first = uses.at(0);
  if (!first) return finding;
  const byLine = Map.groupBy(uses, ({ location }) => formatLocation(location));
  if (!replacesLine && finding.location) byLine.delete(formatLocation(finding.location));
  const facts = Array.from(byLine.values().take(MAX_FACTS), ([{ location, does }]) => ({
    text: `By a search of the source, ${formatLocation(location)} ${does}`,
    location,
    subject: null,
  }));
  return {
    ...finding,
    evidence: [...finding.evidence, ...facts],
    ...(replacesLine &&
      !first.isOneOfMany && {
        location: first.location,
        locationLabel: `a guess from the source: this ${first.does}`,
      }),
  };
}
