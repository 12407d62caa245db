// The lines of JavaScript at which a suspended call may wait, and those that write to a stream.
import type { Finding } from '../../../../shared/contract.ts';
import { formatLocation } from '../../../../shared/text/format.ts';
import { calls, Lines, MAX_LINES, type Program, type Use } from './lines.ts';

const MAX_FILES = 2000;
/** A response to a request is written once, and ends. */
const WRITES = /(?<!\b(?:res|response|reply|stdout|stderr)|\))\.(write|send)\s*\(/;

/** The snapshot has the function's line, and not that of the `await`. */
export function awaitsIn({ location }: Finding, { source }: Program): Use[] {
  if (!location) return [];
  const lines = new Lines(location, source);
  return lines.matching(
    /\b(await)\b/,
    (word) => `has an ${word}, within the function at ${formatLocation(location)}`,
    lines.blockFrom(location.line),
  );
}

export function writesToStreams(program: Program): Use[] {
  const uses = program
    .files()
    .slice(0, MAX_FILES)
    .flatMap((file) => new Lines(file, program.source).matching(WRITES, calls));
  return uses.slice(0, MAX_LINES).map((use) => ({ ...use, isOneOfMany: uses.length > 1 }));
}
