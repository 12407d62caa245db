// The classes of a dump, with the layout and shallow size of their instances.
import { InputError } from '../../../shared/input/problems.ts';
import { namedLabel } from '../../models/heap.ts';
import { TextsBuilder } from '../../models/texts.ts';
import { sourceName } from './names.ts';
import type { Records } from './records.ts';
import { bytesOfType, type ClassDump, PRIMITIVES } from './sub-records.ts';

/** Far beyond what a JVM can load, so a longer chain of superclasses is a loop. */
const MAX_DEPTH = 1000;
export const CLASS_EDGE = '<class>';
export const SUPER_EDGE = '<super>';

export interface JavaClass {
  index: number;
  name: string;
  /** Its `start` is 0 if the dump lacks it, so that it had to be made up. */
  dump: ClassDump;
  parent: JavaClass | null;
  /**
   * Each class has a run of edge names: `CLASS_EDGE`, its statics, then its fields. So the first edge of a
   * stored class leads to the names of all its fields, even of those that are no references.
   */
  firstName: number;
}

export const staticLabel = (firstName: number, index: number): number => namedLabel(firstName + 1 + index);

/** A field of an instance. */
export interface Slot {
  name: string;
  label: number;
  type: number;
  /** From the start of the instance's fields. */
  offset: number;
  /** The name of the class that declares it. */
  declarer: string;
}

export const isReferent = ({ name, declarer }: Slot): boolean =>
  name === 'referent' && declarer === 'java.lang.ref.Reference';

/** `lineage` is a class and its superclasses, which is the order of the values in an instance. */
export function slotsOf(
  lineage: Pick<JavaClass, 'name' | 'dump' | 'firstName'>[],
  idSize: number,
  nameOf: (nameId: number, label: number) => string,
): Slot[] {
  let end = 0;
  return lineage.flatMap(({ name: declarer, dump, firstName }) =>
    dump.fields.map(({ nameId, type }, index) => {
      const label = staticLabel(firstName, dump.statics.length + index);
      const offset = end;
      end += bytesOfType(type, idSize);
      return { name: nameOf(nameId, label), label, type, offset, declarer };
    }),
  );
}

export function lineageOf(own: JavaClass): JavaClass[] {
  const lineage = [own];
  for (let above = own.parent; above; above = above.parent) {
    if (lineage.push(above) > MAX_DEPTH)
      throw new InputError('it is damaged: a class is its own superclass.');
  }
  return lineage;
}

export class Classes {
  readonly all: JavaClass[] = [];
  readonly edgeNames = new TextsBuilder();
  readonly classClass: JavaClass;
  readonly loaderClass: JavaClass;
  /** For objects whose class is not in the dump. */
  readonly unknownClass: JavaClass;
  /** By type code. */
  readonly primitiveArrays: JavaClass[] = [];
  private readonly names: Map<number, string>;

  constructor(dumps: ClassDump[], { names, classNameIds }: Records) {
    this.names = names;
    const nameOfClass = (id: number): string =>
      sourceName(names.get(classNameIds.get(id) ?? -1) ?? '(unnamed class)');
    const byId = new Map<number, JavaClass>();
    for (const dump of dumps) if (!byId.has(dump.id)) byId.set(dump.id, this.add(nameOfClass(dump.id), dump));
    for (const each of this.all)
      each.parent = (each.dump.superId !== 0 && byId.get(each.dump.superId)) || null;
    // Some writers name the classes of arrays, and leave it at that.
    for (const id of classNameIds.keys()) {
      if (!byId.has(id) && nameOfClass(id).endsWith('[]')) this.makeUp(nameOfClass(id), id);
    }
    const named = (name: string): JavaClass =>
      this.all.find((each) => each.name === name) ?? this.makeUp(name, 0);
    this.classClass = named('java.lang.Class');
    this.loaderClass = named('java.lang.ClassLoader');
    this.unknownClass = named('(unknown class)');
    for (const [type, { name }] of PRIMITIVES) this.primitiveArrays[type] = named(`${name}[]`);
  }

  readonly nameOf = (nameId: number): string => this.names.get(nameId) ?? '(unnamed)';

  private add(name: string, dump: ClassDump): JavaClass {
    const firstName = this.edgeNames.add(CLASS_EDGE);
    for (const { nameId } of [...dump.statics, ...dump.fields]) this.edgeNames.add(this.nameOf(nameId));
    const added = { index: this.all.length, name, dump, parent: null, firstName };
    this.all.push(added);
    return added;
  }

  private makeUp(name: string, id: number): JavaClass {
    const empty = { superId: 0, loaderId: 0, statics: [], fields: [], start: 0, end: 0 };
    return this.add(name, { id, ...empty });
  }
}
