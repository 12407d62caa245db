import type { Finding, TraceQueries } from '../../../shared/contract.ts';
import { claimNamed } from '../../../shared/contract/heap-claims.ts';
import { unlessDamaged } from '../../../shared/input/problems.ts';
import { lineOf, type SourceLocation, wholeLine } from '../../../shared/source/location.ts';
import { code } from '../../../shared/text/names.ts';
import { lazy } from '../../../shared/util/lazy.ts';
import { withSourceLines } from '../../analysis/findings/source/search.ts';
import type { Contents } from '../../models/contents.ts';
import { RUNTIME_RULES } from '../../runtimes/runtimes.ts';
import type { TraceData } from '../trace-data.ts';

function programFiles(data: TraceData): SourceLocation[] {
  const files = new Map<string, SourceLocation>();
  for (const { isLibrary, location, sourceFile } of data.rows('sites')) {
    const file = location ? lineOf(location, 1) : sourceFile ? wholeLine(sourceFile, 1) : null;
    if (file && !isLibrary) files.set(file.file, file);
  }
  return [...files.values()];
}

const MAX_TARGETS = 8;

/** Text says more than numbers, so a block without any gives that of one that it points to. */
function sampleOf(object: number, data: TraceData, contents: Contents | null): string | null {
  const [first, end] = [data.cell('firstEdge', object), data.cell('firstEdge', object + 1)];
  const targets = data
    .slice('edgeTarget', first, Math.min(end, first + MAX_TARGETS))
    .filter((target) => target >= 0);
  const [own, ...others] = [object, ...targets].map((one) =>
    contents?.preview(data.cell('address', one), one),
  );
  const text = own?.startsWith('"') ? undefined : others.find((preview) => preview?.startsWith('"'));
  return text ? `One points to ${code(text)}` : own ? `One has ${code(own)}` : null;
}

/** Contents tell what a block without a type is. They are never stored, and an export has them only with values. */
function withSamples(finding: Finding, data: TraceData, contents: () => Contents | null): Finding {
  if (!claimNamed(finding.heapClaims, 'unreachable')) return finding;
  const evidence = finding.evidence.map((fact) => {
    const object = fact.subject?.kind === 'object' ? fact.subject.object : null;
    const sample = object === null ? null : unlessDamaged(() => sampleOf(object, data, contents()));
    return sample ? { ...fact, text: `${fact.text}. ${sample}` } : fact;
  });
  return { ...finding, evidence };
}

export function findingQueries(
  data: TraceData,
  source: TraceQueries['source'],
  contents: () => Contents | null,
): Pick<TraceQueries, 'findings'> {
  return {
    findings() {
      const files = lazy(() => programFiles(data));
      return data.rows('findings').map((finding) =>
        withSourceLines(
          withSamples(finding, data, contents),
          {
            source,
            files,
            siteAt: (site) => data.rows('sites')[site],
            siteOf: (object) => data.siteOf(object),
            threadLabel: (thread) => data.rows('threads')[thread].label,
          },
          RUNTIME_RULES,
        ),
      );
    },
  };
}
