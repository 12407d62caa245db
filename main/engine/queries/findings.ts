import type { TraceQueries } from '../../../shared/contract.ts';
import { lineOf, type SourceLocation, wholeLine } from '../../../shared/source/location.ts';
import { lazy } from '../../../shared/util/lazy.ts';
import { withSourceLines } from '../../analysis/findings/source/search.ts';
import type { Contents } from '../../models/contents.ts';
import { RUNTIME_RULES } from '../../runtimes/runtimes.ts';
import { withValues } from '../derived/finding-values.ts';
import type { FieldWords } from '../derived/field-words.ts';
import type { CallsCache } from '../derived/call-trees.ts';
import { sampleVerdict } from '../derived/sample-verdict.ts';
import type { TraceData } from '../trace-data.ts';

function programFiles(data: TraceData): SourceLocation[] {
  const files = new Map<string, SourceLocation>();
  for (const { isLibrary, location, sourceFile } of data.rows('sites')) {
    const file = location ? lineOf(location, 1) : sourceFile ? wholeLine(sourceFile, 1) : null;
    if (file && !isLibrary) files.set(file.file, file);
  }
  return [...files.values()];
}

export function findingQueries(
  data: TraceData,
  source: TraceQueries['source'],
  contents: () => Contents | null,
  words: FieldWords,
  calls: CallsCache,
): Pick<TraceQueries, 'findings' | 'quietSamples'> {
  const onSamples = lazy(() => sampleVerdict(data, calls));
  return {
    quietSamples: () => onSamples().quiet,
    findings() {
      const files = lazy(() => programFiles(data));
      const stored = data.rows('findings').map((finding) =>
        withSourceLines(
          withValues(words.finding(finding), data, contents),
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
      return [...stored, ...onSamples().findings];
    },
  };
}
