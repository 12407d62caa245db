// Values that no fixture has, laid out by hand from their libraries' data declarations.
import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { Closures } from '../../../../main/runtimes/ghc/closures.ts';
import { ghcContents } from '../../../../main/runtimes/ghc/contents.ts';
import { InfoTables, readInfoTable } from '../../../../main/runtimes/ghc/info-tables.ts';
import { layoutFor, VERSIONS } from '../../../../main/runtimes/ghc/layout.ts';
import { Image, u32, words } from './synthetic.ts';

const [CONSTR, THUNK, IND, ARR_WORDS, SMALL_ARRAY] = [1, 15, 27, 42, 62];

function heap(profiled: boolean) {
  const image = new Image();
  const extra = words(profiled ? 2 : 0);
  const closure = (info, ...fields) => image.put('heap', info, extra, ...fields);
  const con = (name: string, pointers: number[], unboxed = []) => {
    const text = image.text(name);
    const code = image.range('code').end + 24 + extra.length;
    const counts = [u32(pointers.length), u32(unboxed.length)];
    image.put('code', u32(text - code), u32(0), extra, ...counts, u32(CONSTR), u32(0), 0);
    return closure(code, ...pointers, ...unboxed);
  };
  const cons = (head, tail) => con('ghc-prim:GHC.Types.:', [head, tail]);
  const nil = con('ghc-prim:GHC.Types.[]', []);
  const char = (text) => con('ghc-prim:GHC.Types.C#', [], [text.codePointAt(0)]);
  const contents = () => {
    const memory = image.memory();
    const layout = layoutFor(VERSIONS[0], false, profiled);
    return ghcContents({
      closures: new Closures(
        memory,
        layout,
        new InfoTables((at) => readInfoTable(memory, layout, at)),
        false,
      ),
      blocks: { isHeap: () => true, isPinnedBlock: () => false },
      names: { provenance: () => null, symbol: () => null, costCentreStack: () => null },
      running: new Map(),
    });
  };
  return {
    ...{ image, con, cons, nil, char, contents },
    payload: (address) => address + 8 + extra.length,
    string: (text, end = nil) => [...text].reduceRight((tail, head) => cons(char(head), tail), end),
    thunk: () => closure(image.info(THUNK), 0),
    indirection: (value) => closure(image.info(IND), value),
    bytes: (data: Buffer) => closure(image.info(ARR_WORDS), data.length, data),
    array: (items) => closure(image.info(SMALL_ARRAY), items.length, ...items),
    show: (address) => contents().preview(address),
  };
}

describe.each([false, true])('previews (profiled: %s)', (profiled) => {
  it('reads integers at their own width, whatever fills the rest of the word', async () => {
    const { con, show } = heap(profiled);
    const property = fc.property(fc.uint8Array({ minLength: 8, maxLength: 8 }), (random) => {
      const word = Buffer.from(random);
      const cases = {
        'Int.I8#': word.readInt8(),
        'Word.W16#': word.readUInt16LE(),
        'Int.I32#': word.readInt32LE(),
        'Int.I64#': word.readBigInt64LE(),
        'Num.Natural.NS': word.readBigUInt64LE(),
      };
      for (const [name, value] of Object.entries(cases))
        expect(show(con(`base:GHC.${name}`, [], [word]))).toBe(String(value));
    });
    await fc.assert(property, { seed: 1, numRuns: 10 });
  });

  it('shows strings that are partly evaluated, long or cyclic', () => {
    const { image, string, thunk, cons, char, nil, payload, indirection, show } = heap(profiled);
    expect(show(string('ab', thunk()))).toBe('"ab"… (the rest is unevaluated)');
    expect(show(indirection(cons(thunk(), indirection(string('b')))))).toBe('"�b"');
    expect(show(string('x'.repeat(200)))).toBe(`"${'x'.repeat(80)}"… (200 characters)`);
    expect(show(string('"\n\u001b\u202e'))).toBe(String.raw`"\"\n\u{1b}\u{202e}"`);
    const loop = cons(char('a'), nil);
    image.set(payload(loop) + 8, loop);
    expect(show(loop)).toBe('"a"… (cyclic)');
  });

  it('slices the UTF-16 of text 1, and the three words of bytestring 0.10', () => {
    const { image, con, bytes, nil, show } = heap(profiled);
    const array = bytes(Buffer.from('a 𝄞é b', 'utf16le'));
    expect(show(con('text-1.2.5.0:Data.Text.Internal.Text', [array], [2, 3]))).toBe('"𝄞é"');
    const old = (address) => con('bytestring-0.10.12.1:Data.ByteString.Internal.PS', [nil], [address, 2, 4]);
    expect(show(old(image.text('a literal')))).toBe('"lite"');
    expect(show(old(0x10))).toBe('4 bytes, not in the dump');
  });

  it('counts a HashMap, and stops in a damaged one', () => {
    const { image, con, array, nil, payload, show } = heap(profiled);
    const node = (name, ...parts) =>
      con(`unordered-containers-0.2.20:Data.HashMap.Internal.${name}`, ...parts);
    const leaf = node('Leaf', [nil, nil], [1]);
    const children = array([leaf, node('Collision', [array([nil, nil, nil])], [2]), leaf]);
    const root = node('BitmapIndexed', [children], [7]);
    expect(show(root)).toBe('HashMap of 5');
    image.set(payload(children) + 8, root);
    expect(show(root)).toMatch(/^HashMap of at least/);
  });

  it('shows socket addresses, times and long integers as people write them', () => {
    const { con, bytes, thunk, show } = heap(profiled);
    const inet = 'network-3.1.4.0:Network.Socket.Types.SockAddrInet';
    expect(show(con(inet, [], [Buffer.from([0x90, 0x1f, 0, 0, 10, 1, 2, 3])]))).toBe('10.1.2.3:8080');
    const host = [0x20010db8, 0, 0, 1].map((part) => con('base:GHC.Word.W32#', [], [part]));
    expect(show(con(`${inet}6`, [con('ghc-prim:GHC.Tuple.(,,,)', host)], [443, 0]))).toBe(
      '[2001:db8::1]:443',
    );
    const day = con('ghc-bignum:GHC.Num.Integer.IS', [], [51_544]);
    expect(show(con('time-1.12.2:Data.Time.Clock.Internal.UTCTime.UTCTime', [day, thunk()]))).toBe(
      'UTCTime {utctDay = 2000-01-01, utctDayTime = thunk}',
    );
    const limbs = Buffer.from((10n ** 500n).toString(16).padStart(416, '0'), 'hex').reverse();
    expect(show(con('ghc-bignum:GHC.Num.Integer.IP', [bytes(limbs)]))).toBe(`${10n ** 59n}… (501 digits)`);
  });

  it("does not take a program's constructor for a library's", () => {
    const { con, nil, show } = heap(profiled);
    expect(show(con('main:Main.Text', [nil], [3, 4]))).toBe('Text <pointer: []; words: 3, 4>');
  });

  it('lists unboxed words after the pointers, each in its likeliest reading', () => {
    const { con, nil, contents } = heap(profiled);
    const record = con('main:Main.Point', [nil], [-7, Buffer.from(Float64Array.of(2).buffer), 2 ** 40]);
    const { named } = contents().fields(record);
    expect(named.map(({ value }) => value)).toEqual([
      nil,
      '-7',
      `${2n ** 62n} (Double 2.0)`,
      `${2 ** 40} (0x10000000000)`,
    ]);
  });
});
