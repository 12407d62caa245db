// The source that came inside source maps.
import type { SourceLocation, SourceLookup } from '../../../shared/source/location.ts';
import type { TraceData } from '../trace-data.ts';

/** The embedded text is the one that was built. A file of the user's is shown in its place only if it is the same. */
export function withEmbedded({ file }: SourceLocation, data: TraceData, own: SourceLookup): SourceLookup {
  const isWanted = (source: { file: string }): boolean => source.file === file;
  const embedded = data.rows('frameSources').find(isWanted) ?? data.rows('siteSources').find(isWanted);
  if (!embedded) return own;
  const text = embedded.text.replace(/^\ufeff/, '').replaceAll('\r\n', '\n');
  return own.status === 'found' && own.text === text
    ? own
    : { status: 'found', path: file, text, isEmbedded: true };
}
