import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { containerOf } from '../../../main/debuginfo/containers/containers.ts';
import { plainTypeName, spell } from '../../../main/debuginfo/dwarf/type-names.ts';
import { isPointer } from '../../../main/debuginfo/dwarf/type.ts';
import { Layouts } from '../../../main/runtimes/malloc/typing/layouts.ts';
import { elfOf, open } from '../../fixtures/debuginfo/programs.ts';
import { unpacked, unpackedJson } from '../../fixtures/unpacked.ts';

function describeType(stated) {
  let type = stated.resolved();
  while (isPointer(type)) type = type.target().resolved();
  const { members, enumerators } = type.parts();
  if (type.kind === 'enum')
    return { size: type.size(), enumerators: enumerators.map(({ name, value }) => [name, Number(value)]) };
  return {
    size: type.size(),
    alignment: type.alignment(),
    members: members.map(({ name, offset, bits }) => [
      name,
      offset * 8 + (bits?.start ?? 0),
      bits?.count ?? 0,
    ]),
  };
}

test.each(['registry', 'shop-gcc', 'shop-clang'])(
  'the globals of %s are as gdb describes them',
  (program) => {
    const types = open(unpacked(`typed/${program}`)).types();
    for (const [name, expected] of Object.entries<any>(unpackedJson(`typed/${program}.gdb`))) {
      const global = types.globalAt(expected.address);
      expect(global).toMatchObject({ name, declaration: { line: expected.line } });
      expect(describeType(global.type), name).toEqual(expected.type);
    }
  },
);

test('a search for a global ends at its limit', () => {
  const { address } = unpackedJson('typed/registry.gdb').pool;
  const types = open(unpacked('typed/registry')).types();
  expect(types.globalAt(address, 0)).toBeNull();
  expect(spell(types.globalAt(address).type)).toBe('pool*');
});

test.each([
  [
    'std::map<long int, std::__cxx11::basic_string<char, std::char_traits<char>, std::allocator<char> >, std::less<long int>, std::allocator<std::pair<long int const, int> > >',
    'std::map<long, std::string>',
  ],
  ['std::__1::unique_ptr<a::B *, std::__1::default_delete<a::B *> >', 'std::unique_ptr<a::B*>'],
  ['alloc::vec::Vec<my::core::b::Entry, alloc::alloc::Global>', 'Vec<my::core::b::Entry>'],
  ['std::filesystem::path', 'std::filesystem::path'],
])('%s is spelt as a programmer would', (stated, plain) => {
  expect(plainTypeName(stated)).toBe(plain);
});

const edits = fc.array(fc.tuple(fc.nat(), fc.nat(), fc.nat(255)), { minLength: 1, maxLength: 40 });

test.each([
  ['registry', 300],
  ['shop-clang', 25],
])('damage in the DWARF of %s throws nothing, and leads into no loop', async (program, numRuns) => {
  const original = unpacked(`typed/${program}`);
  const parts = ['info', 'abbrev', 'str', 'addr', 'line'].flatMap(
    (name) => elfOf(original).section(`.debug_${name}`) ?? [],
  );
  const globals = Object.values<any>(unpackedJson(`typed/${program}.gdb`));
  await fc.assert(
    fc.property(edits, (changes) => {
      const bytes = Buffer.from(original);
      for (const [part, at, value] of changes) {
        const { fileOffset, size } = parts[part % parts.length];
        bytes[fileOffset + (at % size)] = value;
      }
      const [types, layouts] = [open(bytes).types(), new Layouts()];
      for (const { address } of globals) layouts.of(types.globalAt(address)?.type ?? null, null);
      for (const { type, slots } of layouts.all) {
        type.alignment();
        type.declaration();
        layouts.of(containerOf(type)?.value ?? null, null);
        for (const slot of slots) if (slot.kind === 'pointer') slot.target();
      }
    }),
    { seed: 1, numRuns },
  );
});
