import { outlineOf } from './wire.ts';

const MIN_FIELDS = 3;

export function isPprof(head: Buffer): boolean {
  const { fields, isValid } = outlineOf(head);
  // Text can pass for a few fields, but has no bytes as low as these tags and lengths.
  return isValid && fields >= MIN_FIELDS && head.some((byte) => byte <= 8);
}
