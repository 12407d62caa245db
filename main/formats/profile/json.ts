// Reading JSON that other tools wrote: a value of the wrong type counts as missing.
import { formatCount } from '../../../shared/format.ts';
import type { ByteSource } from '../../io/input-file.ts';
import { EndOfFile, Scanner } from '../../io/json-scanner.ts';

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

export const cutShort = ({ size }: ByteSource): string =>
  `The file is cut short at byte ${formatCount(size)}, so whatever followed is missing. Save or copy it again.`;
