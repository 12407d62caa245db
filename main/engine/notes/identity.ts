// The fingerprints that notes go by. Reading every dump whole would slow every opening, so a large one starts with
// a provisional fingerprint, which no other file has, and is read whole only once notes are at stake.
//
//   SAMPLE            a small file, all of which is in the sample; for a large one, notes of version 1
//   SAMPLE@DATE.KEY   a large file in one place and of one date
//   SAMPLE+DIGEST     a large file that has been read whole
//   shared:ORIGINAL   every export of the snapshot that has that fingerprint
//
// Each dump in a file after the first adds `-N`.
import { statSync } from 'node:fs';
import { basename } from 'node:path';
import type { ContentMark } from '../../../shared/input/ingest.ts';
import { endsOf, isSampled } from '../../io/fingerprint.ts';
import type { InputFile } from '../../io/input-file.ts';
import type { Snapshot } from '../../models/snapshot.ts';

interface Parts {
  sample: string;
  digest: string | null;
  /** Of a provisional one. */
  date: string | null;
  part: string;
}

export function partsOf(fingerprint: string): Parts {
  const found = /^(\w+)(?:\+(\w+)|@(\w+)\.\w+)?(-\d+)?$/.exec(fingerprint);
  return {
    sample: found?.[1] ?? fingerprint,
    digest: found?.[2] ?? null,
    date: found?.[3] ?? null,
    part: found?.[4] ?? '',
  };
}

/** With a null digest, what look-alikes have in common. */
export function withDigest(fingerprint: string, digest: string | null): string {
  const { sample, part } = partsOf(fingerprint);
  return `${sample}${digest === null ? '' : `+${digest}`}${part}`;
}

export const sampleOf = (fingerprint: string): string => withDigest(fingerprint, null);
export const isProvisional = (fingerprint: string): boolean => partsOf(fingerprint).date !== null;
export const sharedFingerprint = (original: string): string => `shared:${original}`;

/** When a file was last written, as a provisional fingerprint has it. */
export function dateOf(path: string): string {
  const modifiedMs = statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  return Buffer.from(Float64Array.of(modifiedMs).buffer).toString('hex');
}

export interface Identified {
  fingerprint: string;
  content: ContentMark;
}

/** `plain` is the content of the file `given`, and `sample` its sampled fingerprint. */
export function identify(
  given: { path: string; key: string },
  plain: InputFile,
  sample: string,
  { shared, part = 1 }: Snapshot,
): Identified {
  const { size, modifiedMs } = plain;
  const copy = plain.path === given.path ? null : basename(plain.path);
  const own = `${sample}${isSampled(plain) ? `@${dateOf(given.path)}.${given.key}` : ''}${part > 1 ? `-${part}` : ''}`;
  return {
    fingerprint: shared ? sharedFingerprint(shared.origin.original) : own,
    content: { file: given.path, copy, sample, size, modifiedMs, ends: endsOf(plain) },
  };
}
