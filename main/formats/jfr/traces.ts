// A chunk's stack traces, as the profile's stacks. Nearly all of the time of an import is spent here.
import { WHOLE } from '../../models/samples.ts';
import { NO_STACK } from '../../models/stacks.ts';
import type { Constant, Constants } from './constants.ts';
import type { Frames } from './frames.ts';
import { FieldReader, type Type, typeOfField } from './metadata.ts';
import { damaged, type Key, Reader } from './reader.ts';

const MAX_LINE = 2 ** 29;
const SLOT_BITS = 16;

export interface Trace {
  stack: number;
  ending: number;
}

/** Reads the frames of one chunk. The same ones come again and again, so they are known by their bytes. */
class FrameReader {
  private readonly frames: Frames;
  private readonly constants: Constants;
  private readonly type: Type;
  private readonly fields: FieldReader;
  private readonly inlined: Set<Key>;
  private readonly methods = new Map<Key, number>();
  /** By a hash of its bytes: where the last such frame is written, and its index. */
  private readonly recent = new Int32Array(2 << SLOT_BITS);

  constructor(frames: Frames, constants: Constants, type: Type) {
    if (type.integers === 0) throw damaged('its frames have fields of an unknown sort');
    this.frames = frames;
    this.constants = constants;
    this.type = type;
    this.fields = new FieldReader(type, ['method', 'lineNumber', 'type']);
    this.inlined = constants.keysOf(typeOfField(type, 'type'), (name) => name === 'Inlined');
  }

  /** Fills `calls`, innermost first. */
  read({ bytes, at: first }: Reader, calls: Int32Array, count: number): void {
    const { recent } = this;
    const { integers } = this.type;
    for (let call = 0, at = first; call < count; call++) {
      const start = at;
      let hash = 0;
      for (let left = integers, length = 0; left > 0;) {
        const byte = bytes[at++];
        hash = Math.imul(hash ^ byte, 0x9e3779b1);
        if (byte >= 0x80 && length < 8) length++;
        else {
          left--;
          length = 0;
        }
      }
      const slot = (hash >>> (32 - SLOT_BITS)) << 1;
      let own = start;
      let known = recent[slot];
      if (known > 0) while (own < at && bytes[own] === bytes[known++]) own++;
      if (own < at) {
        recent[slot] = start;
        recent[slot + 1] = this.decode(new Reader(bytes, start));
      }
      calls[call] = recent[slot + 1];
    }
  }

  private decode(reader: Reader): number {
    const { fields, methods, frames, constants } = this;
    fields.read(reader);
    const { 0: key, 1: line, 2: sort } = fields.values;
    let method = methods.get(key);
    if (method === undefined) {
      method = frames.methodOf(constants, constants.get(typeOfField(this.type, 'method'), key));
      methods.set(key, method);
    }
    return frames.at(method, Number(line) < MAX_LINE ? Number(line) : 0, this.inlined.has(sort));
  }
}

export class Traces {
  private readonly frames: Frames;
  private readonly constants: Constants;
  private readonly known = new Map<Key, Trace>();
  private before: Traces | null;
  private type: Type | undefined;
  private frameReader?: FrameReader;
  private calls = new Int32Array(0);

  /** `before` are those of the chunk that this one continues. */
  constructor(frames: Frames, constants: Constants, before: Traces | null) {
    this.frames = frames;
    this.constants = constants;
    this.before = before;
    if (before) before.before = null;
  }

  get(type: Type | undefined, key: Key): Trace {
    let trace = this.known.get(key);
    if (!trace) {
      const own = this.constants.get((this.type = type), key);
      // The stack of a wait that began in the chunk before may have been written there.
      trace = !own && this.before ? this.before.get(this.before.type ?? type, key) : this.read(own);
      this.known.set(key, trace);
    }
    return trace;
  }

  private cut(end: 'truncated' | 'not-recorded', cutReason: string): number {
    return this.frames.builder.endings.intern(cutReason, () => ({ end, cutReason }));
  }

  private read(trace: Constant | undefined): Trace {
    const { constants, frames } = this;
    const found = constants.field(trace, 'frames');
    const count = found?.field.isArray ? found.reader.count() : 0;
    if (!found || count === 0)
      return {
        stack: NO_STACK,
        ending: this.cut('not-recorded', 'those samples were recorded without a stack'),
      };
    if (count > this.calls.length) this.calls = new Int32Array(2 * count);
    const { calls } = this;
    (this.frameReader ??= new FrameReader(frames, constants, found.field.type)).read(
      found.reader,
      calls,
      count,
    );
    let stack = NO_STACK;
    for (let at = count - 1; at >= 0; at--) stack = frames.builder.call(stack, calls[at]);
    const isTruncated = constants.number(trace, 'truncated') !== 0;
    return {
      stack,
      ending: isTruncated ? this.cut('truncated', 'the recorder keeps only `stackdepth` frames') : WHOLE,
    };
  }
}
