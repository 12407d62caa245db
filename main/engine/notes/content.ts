import { join } from 'node:path';
import type { ContentMark, ReportProgress } from '../../../shared/ingest.ts';
import { unlessDamaged } from '../../../shared/problems.ts';
import { sliceOf } from '../../io/byte-sources.ts';
import { digestsOf, fingerprint } from '../../io/fingerprint.ts';
import type { ByteSource } from '../../io/input-file.ts';
import { withFile } from '../../io/side-files.ts';
import { tracesFolder } from '../../store/library.ts';

/** Lends the bytes that were analysed. Null if the file has gone or been rewritten, even meanwhile. */
export function withContent<T>(mark: ContentMark, use: (content: ByteSource) => T): T | null {
  const path = mark.copy === null ? mark.file : join(tracesFolder(), mark.copy);
  return unlessDamaged(() =>
    withFile(path, (file) => {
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
  const PERCENT = 100;
  let shown = -1;
  const onRead = (fraction: number): void => {
    if (shown !== (shown = Math.floor(fraction * PERCENT)))
      onProgress({ phase: 'Reading it whole, to know its notes', fraction });
  };
  return withContent(mark, (content) => digestsOf(content, sizes, onRead));
}
