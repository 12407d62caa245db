import { createRequire } from 'node:module';
import type * as Iced from 'iced-x86';
import { lazy } from '../../../shared/util/lazy.ts';
import { type CodeBytes, PAGE_BYTES, Pages } from './code-bytes.ts';
import type { Instruction, InstructionSet, Kind, NoteReference, ReferenceKind } from './instructions.ts';
import type { Machine } from './machine.ts';
import { X86Effects } from './x86-64-effects.ts';
import { findX86References } from './x86-64-references.ts';

const MAX_LENGTH = 15;
/** Without prefixes, which change nothing about where a call goes. */
const CALL_LENGTHS = [5, 2, 3, 6, 4, 7];
/** Decoding from anywhere falls into step within a few instructions. */
const RUN_UP_BYTES = 48;

/** The decoder is WebAssembly, and most dumps never need it. */
const library = lazy(() => {
  const iced = createRequire(import.meta.url)('iced-x86') as typeof Iced;
  const pages = new Pages(
    (code, start) => {
      const bytes = code.read(start, PAGE_BYTES + MAX_LENGTH);
      return { bytes, decoder: new iced.Decoder(64, bytes, iced.DecoderOptions.None) };
    },
    ({ decoder }) => decoder.free(),
  );
  const decoded = new iced.Instruction();
  return { iced, pages, decoded, effects: new X86Effects(iced, decoded), kinds: new Map<number, Kind>() };
});

function kindOf(
  { FlowControl: Flow, Mnemonic }: typeof Iced,
  { flowControl, mnemonic }: Iced.Instruction,
): Kind {
  if (mnemonic === Mnemonic.Nop) return 'padding';
  if (mnemonic === Mnemonic.Int3) return 'filler';
  if (mnemonic === Mnemonic.Endbr64) return 'landing';
  if (mnemonic === Mnemonic.Call) return 'call';
  if (mnemonic === Mnemonic.Jmp) return 'jump';
  if (mnemonic === Mnemonic.Je) return 'branch-if-equal';
  if (mnemonic === Mnemonic.Jne) return 'branch-unless-equal';
  if (flowControl === Flow.ConditionalBranch || mnemonic === Mnemonic.Xbegin) return 'branch';
  if (flowControl === Flow.Return) return 'return';
  return flowControl === Flow.Exception || mnemonic === Mnemonic.Hlt ? 'trap' : 'plain';
}

export class X86Instructions implements InstructionSet {
  private readonly code: CodeBytes;
  private readonly library = library();

  constructor(code: CodeBytes) {
    this.code = code;
  }

  read(address: number): Instruction {
    const { iced, pages, decoded, kinds } = this.library;
    const offset = address & (PAGE_BYTES - 1);
    const { bytes, decoder } = pages.at(this.code, address - offset);
    if (bytes[offset] === 0 && bytes[offset + 1] === 0) return { kind: 'filler', length: 1, target: NaN };
    decoder.position = offset;
    decoder.decodeOut(decoded);
    const { code, length } = decoded;
    let kind = kinds.get(code);
    if (!kind) kinds.set(code, (kind = kindOf(iced, decoded)));
    if (kind === 'landing' && this.takesException(address + length)) kind = 'plain';
    if (kind === 'plain' || kind === 'padding') return { kind, length, target: NaN };
    if (decoded.op0Kind === iced.OpKind.NearBranch64) {
      // The decoder's own idea of the address does not matter, and setting it takes a BigInt.
      return { kind, length, target: address + length + ((decoded.nearBranch32 - decoded.nextIP32) | 0) };
    }
    // `jmp *table(,%reg,8)`, or `add %table, %reg` and `jmp *%reg`.
    const isSwitch =
      kind === 'jump' &&
      (decoded.op0Kind === iced.OpKind.Memory
        ? decoded.memoryBase === iced.Register.None
        : (this.byte(address - 3) & 0xfa) === 0x48 && this.byte(address - 2) === 0x01);
    return { kind: isSwitch ? 'switch' : kind, length: Math.max(length, 1), target: NaN };
  }

  run(machine: Machine): void {
    this.library.effects.run(machine);
  }

  callsBefore(address: number): Instruction[] {
    return CALL_LENGTHS.flatMap((length) => {
      const opcode = this.byte(address - length);
      const instruction = opcode === 0xe8 || opcode === 0xff ? this.read(address - length) : null;
      return instruction?.kind === 'call' && instruction.length === length ? [instruction] : [];
    });
  }

  isBoundary(address: number): boolean {
    let at = Math.max(address - RUN_UP_BYTES, this.code.rangeAt(address)?.start ?? address);
    while (at < address) at += this.read(at).length;
    return at === address;
  }

  findReferences(kind: ReferenceKind, bytes: Buffer, address: number, note: NoteReference): void {
    findX86References(kind, bytes, address, this.code.isFixed, note);
  }

  /** A landing pad starts by copying the exception from rax, perhaps after its type from rdx. No function does. */
  private takesException(address: number): boolean {
    const isCopy = (at: number, register: number): boolean =>
      (this.byte(at) & 0xfe) === 0x48 &&
      this.byte(at + 1) === 0x89 &&
      (this.byte(at + 2) & 0x38) === register << 3;
    return (
      isCopy(address, 0) || (isCopy(address, 2) && this.byte(address + 2) >= 0xc0 && isCopy(address + 3, 0))
    );
  }

  private byte(address: number): number {
    const offset = address & (PAGE_BYTES - 1);
    return this.library.pages.at(this.code, address - offset).bytes[offset];
  }
}
