// The optional fields that `-F` puts round a sample's address. Only their padding tells one number from another.

/** Addresses are set flush right in sixteen columns, after a space. */
export const ADDRESS_WIDTH = 17;
const HEX_WORD = /(?<! ) +[\da-f]{1,16}(?=\s|$)/g;

/** Registers, an instruction's bytes, and branches. */
const LATER_FIELD = /(?:^| )(?:ABI:\d|ilen: \d|insn: |IPC: \d|=> |\S+\/[MP-]N?\/[X-]\/[A-]\/\d)/;
const PAGE_SIZES = /(?: (?:N\/A|\d+[KMG])){1,2}$/;
const PHYSICAL_ADDRESS = /(?<=\S) {2,}[\da-f]+$/;

/** Where each column that is as wide as an address starts. */
export function addressColumns(text: string): number[] {
  const starts: number[] = [];
  for (const { 0: word, index } of text.matchAll(HEX_WORD))
    if (word.length >= ADDRESS_WIDTH) starts.push(index);
  return starts;
}

/** Up to the first field with a label, such as `insn:`, which would pass for an event. */
export function beforeLabels(text: string): string {
  const end = text.search(LATER_FIELD);
  return end < 0 ? text : text.slice(0, end);
}

/** Without the fields that come after a sample's place. */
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
