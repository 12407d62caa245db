// The records inside a heap dump, and the types of the values in them.
import type { DumpWindow } from './window.ts';

export const CLASS_DUMP = 0x20;
export const INSTANCE = 0x21;
export const OBJECT_ARRAY = 0x22;
const PRIMITIVE_ARRAY = 0x23;
/** Android's: the length of an array, without its elements. */
export const EMPTIED_ARRAY = 0xc3;
/** No object's header is longer. */
const MAX_HEADER_BYTES = 25;

export const REFERENCE = 2;
export const BOOLEAN = 4;
export const CHAR = 5;
export const FLOAT = 6;
export const DOUBLE = 7;
export const BYTE = 8;
export const SHORT = 9;
export const INT = 10;
export const LONG = 11;
/** By type code. */
export const PRIMITIVES = new Map([
  [BOOLEAN, { name: 'boolean', letter: 'Z', bytes: 1 }],
  [CHAR, { name: 'char', letter: 'C', bytes: 2 }],
  [FLOAT, { name: 'float', letter: 'F', bytes: 4 }],
  [DOUBLE, { name: 'double', letter: 'D', bytes: 8 }],
  [BYTE, { name: 'byte', letter: 'B', bytes: 1 }],
  [SHORT, { name: 'short', letter: 'S', bytes: 2 }],
  [INT, { name: 'int', letter: 'I', bytes: 4 }],
  [LONG, { name: 'long', letter: 'J', bytes: 8 }],
]);
const PRIMITIVE_BYTES = Uint8Array.from({ length: 256 }, (_, type) => PRIMITIVES.get(type)?.bytes ?? 0);

/** 0 for a code that is no type. */
export const bytesOfType = (type: number, referenceBytes: number): number =>
  type === REFERENCE ? referenceBytes : PRIMITIVE_BYTES[type];

/** The header of an instance or array. One of these is filled again and again, as there are millions. */
export class ObjectRecord {
  tag = 0;
  /** Of an array's elements; 0 for an instance. */
  type = 0;
  /** Elements of an array, or bytes of an instance's fields. */
  length = 0;
  headerBytes = 0;
  /** Indexes into the window, until that moves. A primitive array has no class id. */
  idIndex = 0;
  classIdIndex = 0;

  /** Returns the length of the whole record, or 0 if it is of another kind or of no type. */
  read(window: DumpWindow, offset: number): number {
    const at = window.load(offset, MAX_HEADER_BYTES);
    const { idSize } = window;
    const rest = at + idSize + 5;
    this.idIndex = at + 1;
    switch ((this.tag = window.bytes[at])) {
      case INSTANCE:
        this.type = 0;
        this.classIdIndex = rest;
        this.length = window.u32(rest + idSize);
        return (this.headerBytes = 2 * idSize + 9) + this.length;
      case OBJECT_ARRAY:
        this.type = REFERENCE;
        this.classIdIndex = rest + 4;
        this.length = window.u32(rest);
        return (this.headerBytes = 2 * idSize + 9) + this.length * idSize;
      case PRIMITIVE_ARRAY:
      case EMPTIED_ARRAY: {
        const bytes = PRIMITIVE_BYTES[(this.type = window.bytes[rest + 4])];
        this.length = window.u32(rest);
        this.headerBytes = idSize + 10;
        return bytes === 0 ? 0 : this.headerBytes + (this.tag === EMPTIED_ARRAY ? 0 : this.length * bytes);
      }
      default:
        return 0;
    }
  }
}

export interface Declared {
  nameId: number;
  type: number;
}

export interface ClassDump {
  id: number;
  superId: number;
  loaderId: number;
  /** `offset` is that of the value in the file. */
  statics: (Declared & { offset: number })[];
  fields: Declared[];
  start: number;
  end: number;
}

/** Null if it names a type that does not exist. */
export function readClassDump(window: DumpWindow, start: number): ClassDump | null {
  const { idSize } = window;
  let offset = start + 1;
  let isSound = true;
  const pass = (bytes: number): number => (offset += bytes) - bytes;
  const id = (): number => window.idAt(pass(idSize));
  const type = (): number => {
    const code = window.bytes[window.load(pass(1), 1)];
    isSound &&= bytesOfType(code, idSize) > 0;
    return code;
  };
  const list = <Item>(read: () => Item): Item[] => {
    const count = window.view.getUint16(window.load(pass(2), 2));
    const items: Item[] = [];
    while (isSound && items.length < count) items.push(read());
    return items;
  };
  const value = (code: number): { type: number; offset: number } => ({
    type: code,
    offset: pass(bytesOfType(code, idSize)),
  });

  const ownId = id();
  pass(4);
  const [superId, loaderId] = [id(), id()];
  // Signers, protection domain, two reserved ids and a size that follows no one rule.
  pass(4 * idSize + 4);
  // Only the old profiling agent wrote constant pools, and MAT does not follow them.
  list(() => [pass(2), value(type())]);
  const statics = list(() => ({ nameId: id(), ...value(type()) }));
  const fields = list(() => ({ nameId: id(), type: type() }));
  return isSound ? { id: ownId, superId, loaderId, statics, fields, start, end: offset } : null;
}

export const THREAD_ROOT = 0x08;
export const SYSTEM_CLASS_ROOT = 0x05;
/** Android's: says which of its heaps the next objects are in. */
const HEAP_NAME = 0xfe;
/** The zygote's and the boot image's, which every app inherits. */
export const SYSTEM_HEAPS = [0x5a, 0x49];

export interface RootKind {
  /** The label of its edge. */
  name: string;
  /** What follows the object's id: more ids, then 4-byte numbers. */
  ids: number;
  numbers: number;
  /** Its first number is the serial of the thread that holds it, and a second is the depth of the frame. */
  isLocal: boolean;
}

const root = (name: string, numbers = 0, ids = 0): RootKind => ({ name, ids, numbers, isLocal: false });
const local = (name: string, numbers: number): RootKind => ({ name, ids: 0, numbers, isLocal: true });

/** By tag. Those from 0x89 to 0x90 are Android's. */
export const ROOT_KINDS = new Map([
  [0x01, root('JNI global', 0, 1)],
  [0x02, local('JNI local', 2)],
  [0x03, local('local', 2)],
  [0x04, local('native stack', 1)],
  [SYSTEM_CLASS_ROOT, root('system class')],
  [0x06, local('thread block', 1)],
  [0x07, root('monitor in use')],
  [THREAD_ROOT, root('thread', 2)],
  [0x89, root('interned string')],
  [0x8a, root('being finalized')],
  [0x8b, root('debugger')],
  [0x8c, root('reference cleanup')],
  [0x8d, root('VM internal')],
  [0x8e, root('JNI monitor', 2)],
  [0x90, root('unreachable')],
  [0xff, root('unknown root')],
]);

/** Of a root or a heap's name. 0 for any other tag. */
export function fixedLength(tag: number, idSize: number): number {
  if (tag === HEAP_NAME) return 5 + idSize;
  const kind = ROOT_KINDS.get(tag);
  return kind ? 1 + (1 + kind.ids) * idSize + 4 * kind.numbers : 0;
}
