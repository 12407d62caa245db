// The variables that are in scope in a call, and the globals of a process, each with where its value is.
import type { Variable } from '../../../../../shared/contract.ts';
import { InputError } from '../../../../../shared/input/problems.ts';
import { demangle } from '../../../../debuginfo/demangle.ts';
import { TAG } from '../../../../debuginfo/dwarf/abbreviations.ts';
import { readEntryName } from '../../../../debuginfo/dwarf/entry-names.ts';
import { type Entry, variablesAt } from '../../../../debuginfo/dwarf/function-entries.ts';
import { expressionAt } from '../../../../debuginfo/dwarf/locations.ts';
import type { TypeTable } from '../../../../debuginfo/dwarf/type-table.ts';
import type { Type } from '../../../../debuginfo/dwarf/type.ts';
import { type CallState, locate, type Piece, type Place } from '../../../../debuginfo/values/evaluate.ts';
import { attempt, UnknownValue } from '../../../../debuginfo/values/unknown-value.ts';
import type { Value } from '../../../../debuginfo/values/value-memory.ts';
import type { LoadedImage } from '../../../../target/target.ts';
import { FrameState, type Surroundings } from './frame-state.ts';
import type { MachineFrame } from './machine-frames.ts';

const FUNCTION_NAMES = /^__(?:func|FUNCTION|PRETTY_FUNCTION)__$/;
const UNNAMED_NAMESPACE = /(?:_GLOBAL__N_1|\(anonymous namespace\))::/g;

export interface Declared extends Pick<Variable, 'name' | 'role' | 'line'> {
  type: Type | null;
  value: Value | UnknownValue;
  /** What is in its place now, if a call may have reused that. */
  doubtful?: Value | UnknownValue;
  /** Of a global without a type, whose bytes can be read all the same. */
  address?: number;
}

function constantOf(types: TypeTable, entry: Entry, type: Type): Place {
  const [holder, stated] = types.inherited(entry, 'constValue') ?? [];
  if (!holder || !stated) return new UnknownValue('optimised out');
  const { unit, offset } = holder;
  const [block, text] = [unit.block(stated), unit.string(stated)];
  if (block) return { bytes: block.cursor.bytes(block.end - block.cursor.position) };
  if (text !== null)
    return type.resolved()?.kind === 'array' ? { bytes: Buffer.from(text) } : new UnknownValue('unsupported');
  // A constant of a fixed size is unsigned: compilers write a negative one in the form that has a sign.
  const bits = unit.exactAt(offset, 'constValue', false);
  return bits === null ? new UnknownValue('unsupported') : { bits };
}

function piecesOf(types: TypeTable, entry: Entry, type: Type, state: CallState, address: number): Piece[] {
  const [holder, location] = entry.attributes.constValue ? [] : (types.inherited(entry, 'location') ?? []);
  if (!holder || !location) return [{ place: constantOf(types, entry, type), bitCount: null, bitOffset: 0 }];
  const block = expressionAt(holder.unit, location, address);
  if (!block) throw new UnknownValue('optimised out');
  return locate(holder.unit, block, state);
}

/** `inlined` is how many calls were inlined into the wanted one. */
export function localsOf(around: Surroundings, frame: MachineFrame, inlined: number): Declared[] {
  const { functions, memory } = around;
  const own = functions.at(frame.lookupPc);
  const [types, address] = [own?.image.debug?.types(), frame.lookupPc - (own?.image.bias ?? 0)];
  const reference = own?.image.debug?.entriesAt(address).at(inlined);
  const scope = reference && functions.entriesOf(reference);
  if (!own || !types || !scope)
    throw new InputError('No debug information describes this function’s variables.');
  const state = new FrameState(around, frame, own);
  return variablesAt(scope, address, functions.entriesOf).flatMap((entry): Declared[] => {
    const { name } = readEntryName(entry);
    if (name === null || FUNCTION_NAMES.test(name) || types.inherited(entry, 'declaration')) return [];
    const type = types.typeOf(entry);
    const valueIn = (assumed: CallState): Declared['value'] =>
      attempt(() => {
        if (!type) throw new UnknownValue('untyped');
        return {
          type,
          address: memory.place(piecesOf(types, entry, type, assumed, address), type.size() ?? 8),
        };
      });
    const value = valueIn(state);
    const doubtful =
      value instanceof UnknownValue && value.reason === 'reused' ? valueIn(state.credulous()) : undefined;
    const role = entry.tag === TAG.formalParameter ? 'argument' : 'local';
    return [
      { name, role, line: types.inherited(entry, 'declLine')?.[1]?.raw ?? null, type, value, doubtful },
    ];
  });
}

/** Those of the first module that has any, the executable first. A name may leave out its namespaces. */
export function globalsNamed(images: LoadedImage[], wanted: string): Declared[] {
  for (const { debug, bias } of images.toSorted(
    (a, b) => Number(b.record.isExecutable) - Number(a.record.isExecutable),
  )) {
    const symbols = (debug?.variablesWith(wanted.split('::').at(-1) ?? '') ?? [])
      // gcc numbers the static variables of C's functions.
      .map(({ name, address }) => ({
        name: demangle(name)
          .short.replace(/\.\d+$/, '')
          .replace(UNNAMED_NAMESPACE, ''),
        address,
      }))
      .filter(({ name }) => name === wanted || name.endsWith(`::${wanted}`));
    const exact = symbols.filter(({ name }) => name === wanted);
    const byAddress = new Map(
      (exact.length > 0 ? exact : symbols).map(({ address, name }) => [address, name]),
    );
    if (byAddress.size === 0) continue;
    return Array.from(byAddress, ([address, name]) => {
      const { type = null, declaration = null } = debug?.types()?.globalAt(address) ?? {};
      const value = type ? { type, address: address + bias } : new UnknownValue('untyped');
      return { name, role: 'global', line: declaration?.line ?? null, type, value, address: address + bias };
    });
  }
  return [];
}
