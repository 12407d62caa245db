import { join } from 'node:path';
import type { ContentMark, ReportProgress } from '../../../shared/input/ingest.ts';
import { unlessDamaged } from '../../../shared/input/problems.ts';
import { sliceOf } from '../../io/byte-sources.ts';
import { digestsOf, endsOf, fingerprint } from '../../io/fingerprint.ts';
import type { ByteSource } from '../../io/input-file.ts';
import { withFile } from '../../io/side-files.ts';
import { tracesFolder } from '../../store/library.ts';

const PROGRESS_STEPS = 100;

const pathOf = ({ file, copy }: ContentMark): string => (copy === null ? file : join(tracesFolder(), copy));

/** Those of `known` whose ends are where they would be if it started with them. It reads next to nothing. */
export function withSameEnds<Known extends { size: number; ends: string }>(
  mark: ContentMark,
  known: Known[],
): Known[] {
  const fitting = (file: ByteSource): Known[] =>
    known.filter(({ size, ends }) => endsOf(sliceOf(file, 0, size)) === ends);
  return unlessDamaged(() => withFile(pathOf(mark), fitting)) ?? [];
}

/** Lends the bytes that were analysed. Null if the file has gone or been rewritten, even meanwhile. */
export function withContent<T>(mark: ContentMark, use: (content: ByteSource) => T): T | null {
  return unlessDamaged(() =>
    withFile(pathOf(mark), (file) => {
      const content = sliceOf(file, 0, mark.size);
      // A copy is named after its input's date. The log of a running program grows.
      const mayBeSame = mark.copy !== null || file.size > mark.size || file.modifiedMs === mark.modifiedMs;
      if (!mayBeSame || fingerprint(content) !== mark.sample) return null;
      const result = use(content);
      return file.change() === 'rewritten' ? null : result;
    }),
  );
}

export function readDigests(
  mark: ContentMark,
  sizes: number[],
  onProgress: ReportProgress = () => {},
): Map<number, string> | null {
  let shown = -1;
  const onRead = (fraction: number): void => {
    if (shown !== (shown = Math.floor(fraction * PROGRESS_STEPS)))
      onProgress({ phase: 'Reading it whole, to know its notes', fraction });
  };
  return withContent(mark, (content) => digestsOf(content, sizes, onRead));
}
