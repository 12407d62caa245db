// The optional fields that `-F` puts round a sample's address. Only their padding tells one number from another.

/** Addresses are set flush right in sixteen columns, after a space. */
export const ADDRESS_WIDTH = 17;
const ADDRESS = /^[\da-f]{1,16}\r?$/;
const SPACE = 0x20;

/** Registers, an instruction's bytes, and branches. */
const LATER_FIELD = /(?:ABI:\d|ilen: \d|insn: |IPC: \d)(?<=(?:^|\s)\w+: ?\d?)| => |\/[MP-]N?\/[X-]\/[A-]\/\d/;
const PAGE_SIZES = /(?: (?:N\/A|\d+[KMG])){1,2}$/;
const PHYSICAL_ADDRESS = /(?<=\S) {2,}[\da-f]+$/;

/** Where the first column from `from` on starts that is as wide as an address. */
export function addressColumn(text: string, from = 0): number | undefined {
  for (let at = from; (at = text.indexOf(' ', at)) >= 0;) {
    const start = at;
    while (text.charCodeAt(at) === SPACE) at++;
    const end = text.indexOf(' ', at) >>> 0;
    const isWide = Math.min(end, text.length) - start >= ADDRESS_WIDTH;
    if (
      isWide &&
      ADDRESS.test(text.slice(at, end)) &&
      text.slice(start, end).trimEnd().length >= ADDRESS_WIDTH
    )
      return start;
  }
  return undefined;
}

/** The same for any but the line's first word, whose padding may be that of a command such as `dd`. */
export const laterAddressColumn = (text: string, after = 0): number | undefined =>
  addressColumn(text, text.length - text.slice(after).trimStart().length);

export function lastAddressColumn(text: string): number | undefined {
  let last = addressColumn(text);
  for (let next = last; next !== undefined; next = laterAddressColumn(text, next)) last = next;
  return last;
}

/** Up to the first field with a label, such as `insn:`, which would pass for an event. */
export function beforeLabels(text: string): string {
  const end = text.search(LATER_FIELD);
  return end < 0 ? text : text.slice(0, Math.max(0, text.lastIndexOf(' ', end)));
}

/** Without the fields that come after a sample's address and symbol. */
export function withoutLaterFields(text: string): string {
  return beforeLabels(text).trimEnd().replace(PAGE_SIZES, '').replace(PHYSICAL_ADDRESS, '');
}

/** Under a call graph, those fields get a line of their own. Without tabs, a lone address may be one more frame. */
export function isLaterFields(line: string, hasTabs: boolean): boolean {
  const rest = withoutLaterFields(line).trim();
  return (
    rest === '' || rest === '0' || (/^[\da-f]+$/.test(rest) && (hasTabs || PAGE_SIZES.test(line.trimEnd())))
  );
}
