import type { ByteSource } from '../../io/input-file.ts';
import { headLines } from '../../io/lines.ts';
import { parseFrame, parseHeading } from './syntax.ts';

/** `--header -I` lists every CPU and cache first. */
const HEAD_BYTES = 2 ** 17;
/** perf's own complaints may come before the first sample. */
const MAX_LINES = 16;

export function isPerfScript(_: Buffer, file: ByteSource): boolean {
  const lines = headLines(file, HEAD_BYTES, 2 ** 12)
    .filter((line) => line.trim() !== '' && !line.startsWith('#'))
    .slice(0, MAX_LINES);
  return lines.some((line, index) => {
    const heading = parseHeading(line);
    const next = lines.at(index + 1) ?? '';
    const hasFrames = /^\s/.test(next) && parseFrame(next) !== null;
    if (!heading) return hasFrames && /^\S/.test(line) && /^\t *[\da-f]+ \S/.test(next) && next[17] === ' ';
    return (
      hasFrames ||
      (heading.time !== null && heading.event !== null && heading.thread !== null) ||
      Boolean(parseFrame(heading.rest)?.module)
    );
  });
}
