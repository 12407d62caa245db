import type { Format } from '../format.ts';
import { opensProfile } from '../profile/format.ts';
import { readPprof } from './read.ts';
import { outlineOf } from './wire.ts';

const MIN_FIELDS = 3;

function recognises(head: Buffer): boolean {
  const { fields, isValid } = outlineOf(head);
  // Text can pass for a few fields, but has no bytes as low as these tags and lengths.
  return isValid && fields >= MIN_FIELDS && head.some((byte) => byte <= 8);
}

export const pprof: Format = {
  id: 'pprof',
  description: 'pprof profiles',
  recognises,
  open: opensProfile('pprof profile', readPprof),
};
