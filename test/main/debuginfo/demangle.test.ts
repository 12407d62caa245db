import { expect, test } from 'vitest';
import { CodeSymbols } from '../../../main/debuginfo/code-symbols.ts';
import { demangle } from '../../../main/debuginfo/demangle.ts';
import { FunctionNames } from '../../../main/debuginfo/function-names.ts';
import { shortName } from '../../../main/debuginfo/short-name.ts';

// The full names are gdb's and c++filt's, less return types and Rust's hashes.
test.each([
  ['_ZN4shop4Cart3addERKi', 'shop::Cart::add(int const&)', 'shop::Cart::add'],
  ['_Z3maxIiET_S0_S0_', 'max<int>(int, int)', 'max'],
  ['_Z3payi.isra.0.cold', 'pay(int) [clone .isra.0] [clone .cold]', 'pay'],
  ['_ZN4shop3pay17h0123456789abcdefE', 'shop::pay', 'shop::pay'],
  ['_ZN4shop3pay17h0123456789abcdefE.llvm.123', 'shop::pay', 'shop::pay'],
  ['_RINvCs1234_4shop3paymEB2_', 'shop::pay::<u32>', 'shop::pay'],
  ['_ZThn72_N4Cart3addEi', 'non-virtual thunk to Cart::add(int)', 'non-virtual thunk to Cart::add'],
  ['_ZTv0_n24_N4CartD0Ev', 'virtual thunk to Cart::~Cart()', 'virtual thunk to Cart::~Cart'],
  [
    '_ZTch0_h8_N4Cart4copyEv',
    'covariant return thunk to Cart::copy()',
    'covariant return thunk to Cart::copy',
  ],
  ['_ZN4unitli3_kmEy', 'unit::operator"" _km(unsigned long long)', 'unit::operator"" _km'],
  ['pay.part.0', 'pay.part', 'pay'],
  ['_Z9cut', '_Z9cut', '_Z9cut'],
])('%s', (symbol, full, short) => expect(demangle(symbol)).toEqual({ full, short }));

test.each([
  ['std::operator<< <std::char_traits<char> >(std::ostream&, char)', 'std::operator<<'],
  ['A<(1>2)>::operator->() const &', 'A::operator->'],
  ['A::operator unsigned int() const', 'A::operator unsigned int'],
  ['(anonymous namespace)::name[abi:cxx11](void (*)(int))', '(anonymous namespace)::name'],
  ['f(int)::{lambda(int)#1}::operator()(int) const', 'f::{lambda#1}::operator()'],
  ['<alloc::vec::Vec<T> as core::ops::Drop>::drop', '<alloc::vec::Vec as core::ops::Drop>::drop'],
  ['core::slice::<impl [T]>::sort::<fn() -> u8>::{closure#0}', 'core::slice::<impl [T]>::sort::{closure#0}'],
  ['main.(*Cart).Hash', 'main.(*Cart).Hash'],
  [
    'example.com/a-b/shop.(*Set[go.shape.int]).Add.func1',
    'example.com/a-b/shop.(*Set[go.shape.int]).Add.func1',
  ],
  ['main.Drain[go.shape.<-chan int]', 'main.Drain[go.shape.<-chan int]'],
  ['type::size(int)', 'type::size'],
])('the short name of %s', (name, short) => expect(shortName(name)).toBe(short));

test('a name that doubles 34 times is left alone, and the next is still read', () => {
  const pairs = Array.from({ length: 34 }, (_, index) => `S${index.toString(36).toUpperCase()}_`);
  const symbol = `_Z1f1p1x${pairs.map((previous) => `S_I${previous}${previous}E`).join('')}`;
  expect(demangle(symbol).full).toBe(symbol);
  expect(demangle('_Z3payi').full).toBe('pay(int)');
});

test('a name that cannot be demangled is spelt from its DWARF entry, if that has one', () => {
  const names = new FunctionNames(() => new CodeSymbols());
  // `void add(int) requires B`, of `template <bool B> struct Cart`.
  const linkageName = '_ZN4shop4CartILb1EE3addEiQT_';
  const named = (full: string | null) =>
    names.ofEntry({ name: full && 'add', linkageName, isHaskell: false, qualified: () => full }, null);
  expect(named('shop::Cart<true>::add')).toEqual({ full: 'shop::Cart<true>::add', short: 'shop::Cart::add' });
  expect(named(null)).toEqual({ full: linkageName, short: linkageName });
});
