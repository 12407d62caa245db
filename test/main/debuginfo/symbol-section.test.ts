import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { SYMBOL_BYTES, SymbolSection } from '../../../main/debuginfo/symbol-section.ts';

// A program's addresses, some just too high to carry an index, and a kernel's.
test.each([0x400000n, 2n ** 49n, 0xffffffff81000000n])(
  'sorts the defined symbols from %s stably',
  async (base) => {
    const symbol = fc.record({
      address: fc.bigInt(0n, 8n).map((step) => base + step * 4096n),
      kind: fc.nat(4),
      section: fc.nat(2),
    });
    await fc.assert(
      fc.property(fc.array(symbol, { maxLength: 100, size: 'max' }), (symbols) => {
        const entries = Buffer.alloc(symbols.length * SYMBOL_BYTES);
        const placed = symbols.map(({ address, kind, section }, index) => {
          const offset = index * SYMBOL_BYTES;
          entries.writeUInt8(kind, offset + 4);
          entries.writeUInt16LE(section, offset + 6);
          entries.writeBigUInt64LE(address, offset + 8);
          return { offset, address: Number(address), isDefined: section > 0 && (kind === 1 || kind === 2) };
        });
        const expected = placed.filter(({ isDefined }) => isDefined).sort((a, b) => a.address - b.address);
        const { offsets, addresses } = new SymbolSection(entries).sorted();
        expect([...offsets]).toEqual(expected.map(({ offset }) => offset));
        expect([...addresses]).toEqual(expected.map(({ address }) => address));
      }),
    );
  },
);
