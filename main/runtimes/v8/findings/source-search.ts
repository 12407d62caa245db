// The lines of JavaScript at which a suspended call may wait, and those that write to a stream.
import type { Finding } from '../../../../shared/contract.ts';
import { formatLocation } from '../../../../shared/text/format.ts';
import { usesOfHolder } from '../../../analysis/findings/source/holders.ts';
import {
  calls,
  Lines,
  MAX_LINES,
  type Program,
  type SourceSearch,
  type Use,
} from '../../../analysis/findings/source/lines.ts';

const MAX_FILES = 2000;
/** A response to a request is written once, and ends. */
const WRITES = /(?<!\b(?:res|response|reply|stdout|stderr)|\))\.(write|send)\s*\(/;

/** The snapshot has the function's line, and not that of the `await`. */
function awaitsIn({ location }: Finding, { source }: Program): Use[] {
  if (!location) return [];
  const lines = new Lines(location, source);
  return lines.matching(
    /\b(await)\b/,
    (word) => `has an ${word}, within the function at ${formatLocation(location)}`,
    lines.blockFrom(location.line),
  );
}

function writesToStreams(program: Program): Use[] {
  const uses = program
    .files()
    .slice(0, MAX_FILES)
    .flatMap((file) => new Lines(file, program.source).matching(WRITES, calls));
  return uses.slice(0, MAX_LINES).map((use) => ({ ...use, isOneOfMany: uses.length > 1 }));
}

export function searchScripts(finding: Finding, program: Program): SourceSearch | null {
  if (finding.rule !== 'suspended-calls' && finding.rule !== 'unsent-writes') return null;
  const named = usesOfHolder(finding, program.source);
  return finding.rule === 'suspended-calls'
    ? { uses: [...awaitsIn(finding, program), ...named], replacesLine: false }
    : { uses: named.length > 0 ? named : writesToStreams(program), replacesLine: true };
}
