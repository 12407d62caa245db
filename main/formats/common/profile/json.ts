// Reading JSON that other tools wrote: a value of the wrong type counts as missing.
import { formatCount } from '../../../../shared/text/format.ts';
import type { ByteSource } from '../../../io/input-file.ts';
import { EndOfFile, Scanner } from '../../../io/json-scanner.ts';

export type Fields = Record<string, unknown>;

export const fieldsOf = (value: unknown): Fields =>
  typeof value === 'object' && value !== null ? (value as Fields) : {};

export const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

export const textOf = (value: unknown): string =>
  typeof value === 'string' ? value : typeof value === 'number' ? String(value) : '';

/** Some tools quote their numbers. */
export function numberOf(value: unknown, otherwise = NaN): number {
  const number = typeof value === 'string' && value !== '' ? Number(value) : value;
  return typeof number === 'number' && Number.isFinite(number) ? number : otherwise;
}

/** Says whether `read` finished before the file did. */
export function scanJson(file: ByteSource, read: (scanner: Scanner) => void): boolean {
  try {
    read(new Scanner(file, () => {}));
    return true;
  } catch (error) {
    if (error instanceof EndOfFile) return false;
    throw error;
  }
}

export const moreFollows = (offset: number): string =>
  `Only the file’s first JSON document was read. More follows from byte ${formatCount(offset)}: put each document in a file of its own.`;

/** `scanJson` for a whole file. Gives a warning unless that was exactly one document. */
export function scanDocument(file: ByteSource, read: (scanner: Scanner) => void): string | null {
  let warning: string | null = null;
  const isWhole = scanJson(file, (scanner) => {
    read(scanner);
    if (scanner.hasMore()) warning = moreFollows(scanner.offset);
  });
  return isWhole ? warning : cutShort(file);
}

export const cutShort = ({ size }: ByteSource): string =>
  `The file is cut short at byte ${formatCount(size)}, so whatever followed is missing. Save or copy it again.`;
