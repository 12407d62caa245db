// Which functions never return. Compilers put unrelated code straight after a call of one.
import { lazy } from '../../../shared/util/lazy.ts';
import { unlessDamaged } from '../../../shared/input/problems.ts';
import { PltStubs } from '../../debuginfo/plt.ts';
import { memoize } from '../../models/memoize.ts';
import type { Bounds } from './bounds.ts';
import type { CodeBytes } from './code-bytes.ts';
import { type InstructionSet, pastGap } from './instructions.ts';

const KNOWN =
  /^(?:abort|_?[eE]xit|quick_exit|pthread_exit|v?errx?|(?:_|sig|__)?longjmp(?:_chk)?|__assert_(?:perror_)?fail|__(?:stack_)?chk_fail|_Unwind_Resume|__cxa_(?:(?:re)?throw.*|bad_cast|bad_typeid|call_unexpected)|_ZSt9terminatev|_ZSt\d+__throw_.*)$/;
/** A function that takes longer to see through, or deeper calls, is taken to return. */
const MAX_INSTRUCTIONS = 200;
const MAX_DEPTH = 2;

export class NoReturn {
  private readonly code: CodeBytes;
  private readonly instructions: InstructionSet;
  private readonly bounds: Bounds;
  private readonly stubs = lazy(() => new PltStubs(this.code.elf, () => undefined));
  /** By depth, so that no answer depends on what was asked before. */
  private readonly answers = Array.from({ length: MAX_DEPTH + 1 }, (_, depth) =>
    memoize(Infinity, (entry: number) => this.search(entry, depth)),
  );

  constructor(code: CodeBytes, instructions: InstructionSet, bounds: Bounds) {
    this.code = code;
    this.instructions = instructions;
    this.bounds = bounds;
  }

  /** It is the stub of a library's function that is known by its name. This is quick to tell. */
  isKnown(target: number): boolean {
    if (!this.code.rangeAt(target)?.isStubs) return false;
    return KNOWN.test(unlessDamaged(() => this.stubs().at(target))?.name ?? '');
  }

  neverReturns(entry: number, depth = MAX_DEPTH): boolean {
    return this.answers[depth](entry);
  }

  private search(entry: number, depth: number): boolean {
    const { code, instructions, bounds } = this;
    const reached = new Set([entry]);
    for (const address of reached) {
      if (this.isKnown(address)) continue;
      if (reached.size > MAX_INSTRUCTIONS || code.rangeAt(address)?.isStubs !== false) return false;
      const { kind, length, target } = instructions.read(address);
      const next = address + length;
      if (kind === 'return') return false;
      if (kind === 'call') {
        const isLast =
          this.isKnown(target) ||
          bounds.isEntry(pastGap(instructions, next, code.rangeAt(address)?.end ?? next)) ||
          (depth > 0 && this.neverReturns(target, depth - 1));
        if (!isLast) reached.add(next);
      } else if (kind === 'jump' || kind === 'switch') reached.add(target);
      else if (kind !== 'trap' && kind !== 'filler')
        reached.add(next).add(Number.isNaN(target) ? next : target);
    }
    return true;
  }
}
