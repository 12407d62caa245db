// Names C++ objects by the type record that their vtable leads to, as the Itanium ABI lays it out. It needs no symbols.
import { runDemangler } from '../../debuginfo/demangler.ts';
import { firstArgument } from '../../debuginfo/dwarf/type-names.ts';
import { rangeAt } from '../../target/module.ts';
import type { LoadedImage, Target } from '../../target/target.ts';
import { type BlockTypes, UNTYPED } from './block-types.ts';

const MANGLED_TYPE = /^\*?([\dNSZ][\w$.]+)$/;
const SHARED = /^std::(_Sp_counted_ptr_inplace|__1::__shared_ptr_emplace)<(.*)$/;
/** Each is a pass over a table of symbols. */
const MAX_SYMBOL_SEARCHES = 1000;
const SLOT_MASK = 0x3ff;

export interface NamedClass {
  /** As the demangler spells it. */
  name: string;
  /** The module that has its vtable. */
  image: LoadedImage;
  /** What its blocks hold: one object, an array after its count, or one after the counts of `make_shared`. */
  form: 'single' | 'array' | 'gnuShared' | 'llvmShared';
}

export class RttiTypes {
  /** By type. */
  readonly classes = new Map<number, NamedClass>();
  private readonly bySymbol = new Map<number, number>();
  private readonly target: Target;
  private readonly types: BlockTypes;
  private readonly byVtable = new Map<number, number>();
  // A direct-mapped table in front of `byVtable`.
  private readonly slotWords = new Float64Array(SLOT_MASK + 1);
  private readonly slotTypes = new Int32Array(SLOT_MASK + 1).fill(UNTYPED);

  constructor(target: Target, types: BlockTypes) {
    this.target = target;
    this.types = types;
  }

  typeOf(start: number, end: number): number {
    const { memory } = this.target;
    const first = memory.word(start);
    // `new T[n]` puts the count first.
    if (first < 2 || first * 8 > end - start - 8) return this.ofVtable(first);
    const [vtable, room] = [memory.word(start + 8), Math.floor((end - start - 8) / first / 8) * 8];
    const type = this.ofVtable(vtable);
    const repeats = (stride: number): boolean => stride > 0 && memory.word(start + 8 + stride) === vtable;
    const element = this.classes.get(type);
    if (!element || !(repeats(room) || repeats(room - 8))) return UNTYPED;
    const array = this.types.arrayOf(type);
    this.classes.set(array, { ...element, form: 'array' });
    return array;
  }

  /** For a program without RTTI. Ask only of a word that is known to be a vtable's address, since it is slow. */
  ofVtableSymbol(vtable: number): number {
    const image = rangeAt(this.target.images, vtable);
    if (image && !this.bySymbol.has(vtable) && this.bySymbol.size < MAX_SYMBOL_SEARCHES) {
      // The vtable of a class without virtual functions ends where objects point.
      const [symbol] = image.debug?.variablesAt([vtable - 8 - image.bias]) ?? [];
      const isWhole = symbol?.name.startsWith('_ZTV') && this.target.memory.word(vtable - 16) === 0;
      this.bySymbol.set(vtable, isWhole ? this.ofName(symbol?.name.slice(4) ?? '', vtable) : UNTYPED);
    }
    return this.bySymbol.get(vtable) ?? UNTYPED;
  }

  private ofVtable(word: number): number {
    const slot = (word >>> 3) & SLOT_MASK;
    if (this.slotWords[slot] === word) return this.slotTypes[slot];
    if ((word & 7) !== 0 || !rangeAt(this.target.images, word)) return UNTYPED;
    let type = this.byVtable.get(word);
    if (type === undefined) this.byVtable.set(word, (type = this.read(word)));
    this.slotWords[slot] = word;
    return (this.slotTypes[slot] = type);
  }

  private read(vtable: number): number {
    const { memory, images } = this.target;
    const record = memory.word(vtable - 8);
    const [recordVtable, name] = [memory.word(record), memory.word(record + 8)];
    const isRecord =
      memory.word(vtable - 16) === 0 && [record, recordVtable, name].every((at) => rangeAt(images, at));
    return isRecord ? this.ofName(memory.cString(name), vtable) : UNTYPED;
  }

  private ofName(stated: string, vtable: number): number {
    const [mangled, image] = [MANGLED_TYPE.exec(stated)?.[1], rangeAt(this.target.images, vtable)];
    const fullName = mangled && runDemangler(`_Z${mangled}`);
    if (!image || !fullName || fullName.startsWith('_Z')) return UNTYPED;
    const [, control, inside] = SHARED.exec(fullName) ?? [];
    const name = control ? firstArgument(inside) : fullName;
    const type = this.types.ofClass(name, control ? ' (make_shared)' : '', image.name);
    const form = !control ? 'single' : control.startsWith('_Sp') ? 'gnuShared' : 'llvmShared';
    this.classes.set(type, { name, image, form });
    return type;
  }
}
