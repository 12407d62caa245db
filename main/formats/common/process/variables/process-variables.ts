// Answers for the variables, registers and memory of a dumped process.
import type { MachineState, Page, Range, Variable } from '../../../../../shared/contract.ts';
import { InputError, unlessDamaged } from '../../../../../shared/input/problems.ts';
import { formatAddress } from '../../../../../shared/text/format.ts';
import { spell } from '../../../../debuginfo/dwarf/type-names.ts';
import { shortName } from '../../../../debuginfo/short-name.ts';
import { Previews } from '../../../../debuginfo/values/previews.ts';
import { attempt, UnknownValue } from '../../../../debuginfo/values/unknown-value.ts';
import { isInMemory, ValueMemory } from '../../../../debuginfo/values/value-memory.ts';
import { memoize } from '../../../../models/memoize.ts';
import type { NativeCall, Variables, VariableScope } from '../../../../models/variables.ts';
import { X86_64 } from '../../../../target/architecture.ts';
import { rangeAt } from '../../../../target/module.ts';
import type { Target } from '../../../../target/target.ts';
import type { CodeMap } from '../../../../unwind/cursor.ts';
import type { Plan } from '../../../../unwind/walk.ts';
import type { Image } from '../image.ts';
import { codeMapOf } from '../native-stacks.ts';
import { type Declared, globalsNamed, localsOf } from './declared.ts';
import { follow, parseExpression } from './expressions.ts';
import { Functions } from './functions.ts';
import { instructionsAround } from './instructions.ts';
import { type MachineFrame, MachineFrames } from './machine-frames.ts';

const KEPT = 8;

function rowOf(
  previews: Previews,
  { name, role, line, type, value, doubtful, address: untyped }: Declared,
): Variable {
  const isKnown = !(value instanceof UnknownValue);
  const text = isKnown ? attempt(() => previews.text(value)) : value;
  const now =
    doubtful && !(doubtful instanceof UnknownValue) ? attempt(() => previews.number(doubtful)) : null;
  const missing = (unknown: UnknownValue): string | null =>
    typeof now === 'string'
      ? `<${unknown.message}, which now gives ${now}>`
      : unknown.reason === 'optimised out'
        ? null
        : unknown.text;
  const address = isKnown ? value.address : untyped;
  return {
    name,
    type: type && spell(type),
    value: typeof text === 'string' ? text : missing(text),
    role,
    line,
    address: address !== undefined && isInMemory(address) ? formatAddress(address) : null,
    hasParts: isKnown && typeof text === 'string' && previews.hasParts(value),
  };
}

function partsOf(previews: Previews, { value }: Declared, { offset, limit }: Range): Page<Declared> {
  const found = value instanceof UnknownValue ? value : attempt(() => previews.parts(value, offset, limit));
  if (found instanceof UnknownValue) throw new InputError(`Its parts cannot be read: ${found.message}.`);
  const rows = found.rows.map((part): Declared => ({
    ...part,
    role: 'part',
    line: null,
    type: part.value.type,
  }));
  return { total: found.total, rows };
}

export class ProcessVariables implements Variables {
  private readonly target: Target;
  private readonly images: Image[];
  private readonly map: CodeMap;
  private readonly plans: Plan[];
  private readonly functions: Functions;

  constructor(target: Target, images: Image[], plans: Plan[]) {
    [this.target, this.images, this.plans] = [target, images, plans];
    this.map = codeMapOf(target, images);
    this.functions = new Functions(images);
  }

  list(scope: VariableScope, path: number[], range: Range): Page<Variable> {
    const memory = new ValueMemory(this.target.memory);
    const hasX87 = this.target.architecture.machine === X86_64.machine;
    const previews = new Previews({ memory, hasX87, functionAt: (address) => this.functionAt(address) });
    const all = this.declared(scope, memory, previews);
    const pageIn = (outer: Declared | null, { offset, limit }: Range): Page<Declared> =>
      outer
        ? partsOf(previews, outer, { offset, limit })
        : { total: all.length, rows: all.slice(offset, offset + limit) };
    const opened = path.reduce((outer: Declared | null, offset) => {
      const [row] = pageIn(outer, { offset, limit: 1 }).rows as (Declared | undefined)[];
      if (!row) throw new InputError('It has no such part.');
      return row;
    }, null);
    const { total, rows } = pageIn(opened, range);
    return { total, rows: rows.map((row) => rowOf(previews, row)) };
  }

  machineState(call: NativeCall): MachineState {
    const [frames, frame] = this.frameOf(call);
    const { dwarfRegisters, preservedRegisters } = this.target.architecture;
    const registers = dwarfRegisters.flatMap((name, number) => {
      const isKept = frame.wasInterrupted || preservedRegisters.includes(name);
      const value = isKept ? attempt(() => frames.register(frame, number)) : null;
      return typeof value === 'bigint' ? { name, value: `0x${value.toString(16)}` } : [];
    });
    return {
      registers,
      instructions: instructionsAround(this.target, rangeAt(this.images, frame.lookupPc), frame),
    };
  }

  bytes(address: number, length: number): Buffer {
    return this.target.memory.bytes(address, length);
  }

  private declared({ call, expression }: VariableScope, memory: ValueMemory, previews: Previews): Declared[] {
    const locals = (): Declared[] => {
      if (!call) return [];
      const [frames, frame] = this.frameOf(call);
      return localsOf(
        { target: this.target, memory, functions: this.functions, frames },
        frame,
        call.inlined,
      );
    };
    if (expression === undefined) return locals();
    const { variable, steps } = parseExpression(expression);
    const local = unlessDamaged(locals)?.findLast(({ name }) => name === variable);
    const found = local ? [local] : this.globals(variable);
    if (found.length === 0)
      throw new InputError(
        `\`${variable}\` is ${call ? 'no variable of this frame, and ' : ''}not among the symbols of globals. Thread-local ones are not searched${call ? '' : ', nor the locals of other threads'}.`,
      );
    return found.map((one) => follow(previews, one, steps));
  }

  private readonly globals = memoize(KEPT, (name: string) => globalsNamed(this.images, name));

  private readonly framesOf = memoize(KEPT, (threadId: number) => {
    const thread = this.target.threads.find(({ id }) => id === threadId);
    return thread ? new MachineFrames(this.target, thread, this.map, this.plans) : null;
  });

  private frameOf({ threadId, frame: index }: NativeCall): [MachineFrames, MachineFrame] {
    const frames = this.framesOf(threadId);
    const frame = frames?.at(index);
    if (!frames || !frame) throw new InputError('The dump has no registers for this frame.');
    return [frames, frame];
  }

  private functionAt(address: number): string | null {
    const image = this.map.codeAt(address) && rangeAt(this.images, address);
    const symbol = image?.debug?.symbolAt(address - image.bias);
    return image && symbol?.address === address - image.bias ? shortName(symbol.name) : null;
  }
}
