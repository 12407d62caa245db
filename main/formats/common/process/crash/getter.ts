// Works out what a function returns without running it, if it only returns a field of its object or a constant.
import { X86_64 } from '../../../../target/architecture.ts';
import { pageStart } from '../../../../target/residency.ts';
import type { Target } from '../../../../target/target.ts';

type Code = Pick<Target, 'architecture' | 'memory'>;

const MAX_BYTES = 40;
/** Marks for branch protection, and the upkeep of a frame pointer. */
const X86_UPKEEP = '(?:f30f1efa|55|4889e5|5d)*';
/** One of: mov rax, [rdi + disp8]; mov rax, [rdi + disp32]; lea rax, [rip + disp32]; mov eax, imm32. Then ret. */
const X86_GETTER = new RegExp(`^${X86_UPKEEP}(488b47|488b87|488d05|b8)`);
const X86_RETURN = new RegExp(`^${X86_UPKEEP}c3`);

const AARCH64_RETURN = 0xd65f03c0;
const isAarch64Hint = (instruction: number): boolean => (instruction & 0xfffff01f) >>> 0 === 0xd503201f;

function x86Result({ memory }: Code, start: number, object: number): number | null {
  const code = memory.bytes(start, MAX_BYTES);
  const [whole, opcode] = X86_GETTER.exec(code.toString('hex')) ?? [];
  if (whole === undefined) return null;
  const operandAt = whole.length / 2;
  const end = operandAt + (opcode === '488b47' ? 1 : 4);
  if (!X86_RETURN.test(code.toString('hex', end))) return null;
  const operand = code.readIntLE(operandAt, end - operandAt);
  if (opcode === 'b8') return operand >>> 0;
  return opcode === '488d05' ? start + end + operand : memory.word(object + operand);
}

function aarch64Result({ memory }: Code, start: number, object: number): number | null {
  let x0 = object;
  for (let pc = start; pc < start + MAX_BYTES; pc += 4) {
    const instruction = memory.u32(pc);
    const [withoutOperand, operand] = [(instruction & 0xffc003ff) >>> 0, (instruction >> 10) & 0xfff];
    if (instruction === AARCH64_RETURN) return x0;
    // ldr x0, [x0, #operand * 8]; add x0, x0, #operand; adrp x0, pages
    if (withoutOperand === 0xf9400000) x0 = memory.word(x0 + operand * 8);
    else if (withoutOperand === 0x91000000) x0 += operand;
    else if ((instruction & 0x9f00001f) >>> 0 === 0x90000000)
      x0 = pageStart(pc) + (((instruction << 8) >> 13) * 4 + ((instruction >> 29) & 3)) * 4096;
    else if (!isAarch64Hint(instruction)) return null;
  }
  return null;
}

/** Null if the function at `start` does anything more. */
export function getterResult(code: Code, start: number, object: number): number | null {
  return (code.architecture === X86_64 ? x86Result : aarch64Result)(code, start, object);
}
