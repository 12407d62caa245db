// Names C++ objects by the type record that their vtable leads to, as the Itanium ABI lays it out. It needs no symbols.
import { runDemangler } from '../../debuginfo/demangler.ts';
import { rangeAt } from '../../target/module.ts';
import type { Target } from '../../target/target.ts';
import { type BlockTypes, UNTYPED } from './block-types.ts';

const MANGLED_TYPE = /^\*?([\dNSZ][\w$.]+)$/;
const SHARED =
  /^std::(?:_Sp_counted_ptr_inplace|__1::__shared_ptr_emplace)<(.*), std::(?:__1::)?allocator<.*$/;
const SLOT_MASK = 0x3ff;

export class RttiTypes {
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
    return type !== UNTYPED && (repeats(room) || repeats(room - 8)) ? this.types.arrayOf(type) : UNTYPED;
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
    const mangled = isRecord ? MANGLED_TYPE.exec(memory.cString(name))?.[1] : undefined;
    const fullName = mangled && runDemangler(`_Z${mangled}`);
    if (!fullName || fullName.startsWith('_Z')) return UNTYPED;
    const shared = SHARED.exec(fullName)?.[1];
    return this.types.ofClass(
      shared ? `${shared} (make_shared)` : fullName,
      rangeAt(images, vtable)?.name ?? null,
    );
  }
}
