import type { ByteSource } from '../../io/input-file.ts';
import { headLines } from '../../io/lines.ts';
import { ownFrame, parseBareSample, parseFrame, parseHeading, SOURCE_CODE } from './syntax.ts';

/** `--header -I` lists every CPU and cache first. */
const HEAD_BYTES = 2 ** 17;
/** perf's own complaints may come before the first sample. */
const MAX_LINES = 16;

/** A tab, or the spaces that it became, and an address in sixteen columns. */
const GRAPH_LINE = /^(?:\t *[\da-f]+(?<=^.{17})| +[\da-f]{4,}(?<=^(?:.{20}|.{24}))) \S/;

function startsSample(line: string, next: string): boolean {
  const heading = parseHeading(line);
  const frame = parseFrame(next);
  if (!heading) return GRAPH_LINE.test(next);
  return (
    (frame !== null && (/^\s/.test(next) || frame.module !== null)) ||
    (heading.time !== null && heading.event !== null && heading.thread !== null) ||
    Boolean(ownFrame(heading)?.module)
  );
}

function namesFunction(line: string): boolean {
  const sample = parseHeading(line) ?? parseBareSample(line);
  const frame = sample && ownFrame(sample);
  // Most samples of a stripped program have only perf's word for no name.
  return (
    frame !== null && (line.includes(' [unknown]') || /[\p{L}_]/u.test(frame.symbol ?? frame.module ?? ''))
  );
}

export function isPerfScript(_: Buffer, file: ByteSource): boolean {
  const lines = headLines(file, HEAD_BYTES, 2 ** 12)
    .filter((line) => line.trim() !== '' && !line.startsWith('#') && !SOURCE_CODE.test(line))
    .slice(0, MAX_LINES);
  // With few fields no line is proof, but then every sample, which may have a source line too, is alike.
  return (
    lines.some((line, index) => startsSample(line, lines.at(index + 1) ?? '')) ||
    (lines.length > 1 && lines.filter(namesFunction).length * 2 >= lines.length)
  );
}
