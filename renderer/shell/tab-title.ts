import { baseName } from '../../shared/text/format.ts';

/** Dumps are often all called `core`, so their folders tell them apart from the others on show. */
export function tabTitle(file: string, others: { file: string }[]): string {
  const twin = others.some((other) => other.file !== file && baseName(other.file) === baseName(file));
  return twin ? file.split(/[/\\]/).slice(-2).join('/') : baseName(file);
}
