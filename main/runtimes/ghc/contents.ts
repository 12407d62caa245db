import type { Contents } from '../../models/contents.ts';
import type { GhcProcess } from './process.ts';

export function ghcContents(_process: GhcProcess): Contents {
  return { preview: () => null };
}
