// The source that a shared trace carries.
import { type SourceLocation, type SourceLookup, sourceKey } from '../../../shared/source/location.ts';
import type { SharedSource } from '../../models/shared-trace.ts';

/** A whole file from the sender is the one that was compiled. A file of the user's shows more than an excerpt. */
export function findSource(
  location: SourceLocation,
  shared: SharedSource[],
  findOwn: () => SourceLookup,
): SourceLookup {
  const ofFile = shared.filter((source) => sourceKey(source) === sourceKey(location));
  const whole = ofFile.find(({ isWhole }) => isWhole);
  if (whole) return { status: 'found', path: location.file, text: whole.text, isShared: true };
  const own = findOwn();
  if (own.status === 'found') return own;
  for (const { firstLine, text } of ofFile) {
    const lastLine = firstLine + text.split('\n').length - 1;
    if (location.line < firstLine || location.line > lastLine) continue;
    const padded = '\n'.repeat(firstLine - 1) + text;
    return {
      status: 'found',
      path: location.file,
      text: padded,
      isShared: true,
      lines: [firstLine, lastLine],
    };
  }
  return own;
}
