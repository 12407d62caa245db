// Compares the rule found from machine code with a file's own unwind tables, at every instruction.
import { Elf } from '../../../../main/debuginfo/elf.ts';
import type { ByteSource } from '../../../../main/io/input-file.ts';
import { ARCHITECTURES, type Architecture } from '../../../../main/target/architecture.ts';
import { MachineCode } from '../../../../main/unwind/intervals/machine-code.ts';
import { cellsOf, readelfRows } from '../readelf-rows.ts';

type Cells = Record<string, string | undefined>;

const FILLER = /^(?:(?:data16 |cs )*nop|xchg +%ax,%ax|int3|udf)/;
const ENDS_CODE = /^(?:(?:bnd |notrack |repz )?(?:jmp|ret)|ud2|hlt|b\s|br\s|brk)/;

/** With no help from the tables, even to find where functions start. */
export function untabled(source: ByteSource, isCached = true) {
  const elf = new Elf(source);
  const architecture = ARCHITECTURES.find(({ machine }) => machine === elf.machine)!;
  const noStarts = () => ({ below: -Infinity, above: Infinity });
  return { elf, architecture, code: new MachineCode(elf, architecture, noStarts, isCached) };
}

/** The addresses in `objdump -d --no-show-raw-insn`, but for padding after a jump or return, which never runs. */
export function* instructionsIn(listing: string) {
  let isDead = false;
  for (const [, address, text] of listing.matchAll(/^ *([\da-f]+):\t(.*)$/gm)) {
    if (isDead && FILLER.test(text)) continue;
    isDead = ENDS_CODE.test(text);
    yield parseInt(address, 16);
  }
}

/** readelf prints no rows for a function that keeps the rule of its entry. */
function withEntryRows(text: string, { linkRegister }: Architecture) {
  const [titles, row] = linkRegister ? ['CFA', 'sp+0'] : ['CFA ra', 'rsp+8 c-8'];
  return text.replaceAll(/FDE .*pc=([\da-f]+)\.\.[\da-f]+(?=\n\n)/g, `$&\nLOC ${titles}\n$1 ${row}`);
}

/**
 * The CFA must have the same register and offset. The return address and the caller's frame pointer must be in
 * the same place, unless the tables give a slot that the stack pointer has already risen past: on x86-64,
 * compilers do not say when a register is popped.
 */
function agree(ours: Cells, theirs: Cells, { sp, framePointer }: Architecture) {
  const frameBytes = theirs.CFA!.startsWith(sp) ? Number(theirs.CFA!.slice(sp.length)) : Infinity;
  const isSame = (name: string) =>
    ours[name] === theirs[name] || (!ours[name] && -Number(theirs[name]?.slice(1)) > frameBytes);
  return ours.CFA === theirs.CFA && isSame('ra') && isSame(framePointer);
}

/** `tables` is what `readelf --debug-dump=frames-interp` prints. Instructions that it does not cover are left out. */
export function agreement(source: ByteSource, tables: string, instructions: Iterable<number>) {
  const { elf, architecture, code } = untabled(source);
  const plt = elf.section('.plt');
  const rows = [...readelfRows(withEntryRows(tables, architecture))].sort((a, b) => a.first - b.first);
  const misses: { address: number; ours: Cells | null; theirs: Cells }[] = [];
  let [compared, next] = [0, 0];
  for (const address of instructions) {
    while (next < rows.length && rows[next].last < address) next++;
    if (!(rows[next]?.first <= address)) continue;
    const theirs: Cells = { ...rows[next].cells };
    // What the linker's expression for these stubs comes to.
    if (theirs.CFA === 'exp' && plt && address >= plt.address && address < plt.address + plt.size)
      theirs.CFA = address % 16 < 11 ? 'rsp+8' : 'rsp+16';
    const rule = code.intervalAt(address)?.rule;
    const ours = rule ? cellsOf(rule, architecture.dwarfRegisters) : null;
    compared++;
    // The first function of a thread has no return address, and its CFA means nothing.
    if (rule?.isOutermost ? theirs.ra : !ours || !agree(ours, theirs, architecture))
      misses.push({ address, ours, theirs });
  }
  return { compared, misses };
}
