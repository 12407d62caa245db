// The variables of a Go function: where its locals are on the stack, and what its closure has captured.
import { unlessDamaged } from '../../../../shared/input/problems.ts';
import { type Attributes, TAG } from '../../../debuginfo/dwarf/abbreviations.ts';
import { expressionAt } from '../../../debuginfo/dwarf/locations.ts';
import { readRanges } from '../../../debuginfo/dwarf/ranges.ts';
import type { Block, EntryReference, Unit } from '../../../debuginfo/dwarf/unit.ts';
import type { DwarfTypes } from './dwarf-types.ts';
import type { GoField, GoType } from './go-type.ts';

const OP = { deref: 0x06, reg0: 0x50, reg31: 0x6f, regx: 0x90, fbreg: 0x91, piece: 0x93, cfa: 0x9c };

/** The bytes of a variable from `start` up to `end` are at `place`, counted from the canonical frame address. */
interface Piece {
  start: number;
  end: number;
  place: number;
}

export interface Local {
  name: string;
  type: GoType;
  /** Those in registers are left out. */
  pieces: Piece[];
}

/** An inlined call's variable has its name and type in the function that it came from. */
function declared(types: DwarfTypes, own: Unit, attributes: Attributes): Omit<GoField, 'offset'> | null {
  const origin = own.referenced(attributes.abstractOrigin);
  const [unit, entry] = origin ? [origin.unit, origin.unit.entryAt(origin.offset)] : [own, attributes];
  const type = types.typeIn(unit, entry.type);
  // An ampersand marks the address of a variable that has escaped to the heap.
  return type && { name: (unit.string(entry.name) ?? '').replace(/^&/, ''), type };
}

const pointerTo = (type: GoType): GoType => ({
  name: `*${type.name}`,
  kind: 'pointer',
  size: 8,
  element: () => type,
  fields: () => [],
});

/** Go's compiler writes only these few operations. */
function located(name: string, type: GoType, { cursor, end }: Block): Local | null {
  const pieces: Piece[] = [];
  let [start, place] = [0, null as number | null];
  while (cursor.position < end) {
    const op = cursor.u8();
    if (op === OP.cfa) place = 0;
    else if (op === OP.fbreg) place = cursor.sleb();
    else if (op === OP.regx) cursor.uleb();
    else if (op === OP.deref && place !== null && start === 0) type = pointerTo(type);
    else if (op === OP.piece) {
      const size = cursor.uleb();
      if (place !== null) pieces.push({ start, end: start + size, place });
      [start, place] = [start + size, null];
    } else if (op < OP.reg0 || op > OP.reg31) return null;
  }
  if (place !== null) pieces.push({ start, end: type.size, place });
  return { name, type, pieces };
}

/** Those in scope at `pc` in the function that starts at `entry`, with those of the calls inlined there. */
export function localsAt(types: DwarfTypes, entry: number, pc: number): Local[] {
  const [found, stated, locals] = [types.functionAt(entry), pc - types.bias, [] as Local[]];
  const read = ({ unit, offset }: EntryReference): void => {
    let outside = Infinity;
    unit.walk(offset, {
      wants: () => true,
      enter(_, depth, { tag, hasCode }, attributes) {
        if (depth > outside) return;
        outside = Infinity;
        // A variable can be live in the code that an inlined call was interleaved with.
        if (tag === TAG.lexicalBlock && hasCode) {
          outside = depth;
          readRanges(unit, attributes, (start, end) => {
            if (stated >= start && stated < end) outside = Infinity;
          });
        }
        const block = attributes.location && expressionAt(unit, attributes.location, stated);
        const variable = block && declared(types, unit, attributes);
        const local = variable && located(variable.name, variable.type, block);
        if (local) locals.push(local);
      },
      leave: () => {},
    });
  };
  if (found) unlessDamaged(() => read(found));
  return locals;
}

/** Null if no function starts there. Go 1.22 does not record them. */
export function capturedBy(types: DwarfTypes, entry: number): GoField[] | null {
  const [found, fields] = [types.functionAt(entry), [] as GoField[]];
  if (!found) return null;
  unlessDamaged(() =>
    found.unit.walk(found.offset, {
      wants: ({ tag }) => tag === TAG.variable || tag === TAG.formalParameter,
      enter(_offset, _depth, _abbreviation, attributes) {
        const offset = attributes.goClosureOffset?.raw;
        const variable = offset ? declared(types, found.unit, attributes) : null;
        if (offset && variable) fields.push({ ...variable, offset });
      },
      leave: () => {},
    }),
  );
  return fields.sort((a, b) => a.offset - b.offset);
}
