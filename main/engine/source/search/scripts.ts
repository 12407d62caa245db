// The lines of JavaScript at which a suspended call may wait, and those that write to a stream.
import type { Finding } from '../../../../shared/contract.ts';
import { calls, Lines, MAX_LINES, type Program, type Use } from './lines.ts';

const MAX_FILES = 2000;
/** A response to a request is written once, and ends. */
const WRITES = /(?<!\b(?:res|response|reply|stdout|stderr)|\))\.(write|send)\s*\(/;

/** The snapshot has the function's line, and not that of the `await`. The function ends where its indentation does. */
export function awaitsIn({ location }: Finding, { source }: Program): Use[] {
  if (!location) return [];
  const lines = new Lines(location, source);
  const depthOf = (line: string): number => line.search(/\S/);
  const depth = depthOf(lines.all.at(location.line - 1) ?? '');
  const end = lines.all.findIndex(
    (line, at) => at >= location.line && depthOf(line) >= 0 && depthOf(line) <= depth,
  );
  return lines.matching(/\b(await)\b/, (word) => `has an ${word} of that function`, [
    location.line - 1,
    end < 0 ? lines.all.length : end,
  ]);
}

export function writesToStreams(program: Program): Use[] {
  const uses = program
    .files()
    .slice(0, MAX_FILES)
    .flatMap((file) => new Lines(file, program.source).matching(WRITES, calls));
  return uses.slice(0, MAX_LINES).map((use) => ({ ...use, isOneOfMany: uses.length > 1 }));
}
