// The outermost fields of a protocol buffer. pprof has no magic number, and its decoder does not notice a cut.

const [VARINT, LENGTH_DELIMITED] = [0, 2];
const MAX_VARINT_BYTES = 10;

/** The wire type of each field of `Profile`, from 1. Comments come either way. */
const WIRE_TYPES = [[], [2], [2], [2], [2], [2], [2], [0], [0], [0], [0], [2], [0], [0, 2], [0], [0]];
const [SAMPLE_TYPE, SAMPLE, LOCATION, STRING] = [1, 2, 4, 6];
/** A sample's label, and a location's line. */
const INNER_TAGS: Record<number, number> = { [SAMPLE]: 3 * 8 + 2, [LOCATION]: 4 * 8 + 2 };
/** Two numbers and their tags. Perfetto's packets have the same field number, and are longer. */
const MAX_SAMPLE_TYPE_BYTES = 16;

export interface Outline {
  /** How many fields there are before the end, or before one that a profile cannot have. */
  fields: number;
  /** The messages inside those. */
  innerMessages: number;
  isValid: boolean;
  isCut: boolean;
  hasEmptyString: boolean;
}

export function outlineOf(bytes: Uint8Array): Outline {
  const outline = { fields: 0, innerMessages: 0, isValid: true, isCut: false, hasEmptyString: false };
  let at = 0;
  const varint = (): number => {
    let value = 0;
    for (let index = 0; index < MAX_VARINT_BYTES; index++) {
      const byte = at++ < bytes.length ? bytes[at - 1] : 0;
      value += (byte & 0x7f) * 128 ** index;
      if (byte < 0x80) break;
    }
    return value;
  };
  for (; at < bytes.length; outline.fields++) {
    const tag = varint();
    const [field, type] = [Math.floor(tag / 8), tag % 8];
    const value = varint();
    // Later versions may add fields, but a file does not start with one.
    const types = WIRE_TYPES.at(field) ?? (outline.fields > 2 ? [VARINT, LENGTH_DELIMITED] : []);
    if (!types.includes(type) || (field === SAMPLE_TYPE && value > MAX_SAMPLE_TYPE_BYTES))
      return { ...outline, isValid: false };
    const end = type === LENGTH_DELIMITED ? at + value : at;
    while (field in INNER_TAGS && at < Math.min(end, bytes.length)) {
      const [innerTag, length] = [varint(), varint()];
      if (innerTag % 8 === LENGTH_DELIMITED) at += length;
      if (innerTag === INNER_TAGS[field]) outline.innerMessages++;
    }
    at = end;
    if (field === STRING && value === 0) outline.hasEmptyString = true;
  }
  return { ...outline, isCut: at > bytes.length };
}

const MIN_FIELDS = 3;

export function isPprof(head: Buffer): boolean {
  const { fields, isValid } = outlineOf(head);
  // Text can pass for a few fields, but has no bytes as low as these tags and lengths.
  return isValid && fields >= MIN_FIELDS && head.some((byte) => byte <= 8);
}
