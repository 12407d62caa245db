import { IntList } from '../../models/columns.ts';
import { type ProfileBuilder, profileFrame } from '../common/profile/builder.ts';
import { moduleOf } from '../common/profile/symbols.ts';
import { sharedLength } from './shared-length.ts';

export const SEMICOLON = 0x3b;

/** py-spy's `name (file:line)`, and rbspy's `name - file:line`. */
const WITH_PLACE = /^(.+?) (?:\(([^()]+\.\w+):(\d+)\)|- (.+\.rb):(\d+))$/;
const MAX_PLACED_LENGTH = 1024;

function frameNamed(builder: ProfileBuilder, text: string): number {
  const placed = text.length < MAX_PLACED_LENGTH && text.includes(':') ? WITH_PLACE.exec(text) : null;
  if (!placed) {
    const category = text.endsWith('_[k]') ? 'runtime' : 'frame';
    return builder.frame(text, () =>
      profileFrame(text || '(unnamed)', { category, inlined: text.endsWith('_[i]') }),
    );
  }
  const [name, file, line] = placed.slice(1).filter(Boolean);
  const frame = builder.frame(`${name}\0${file}`, () => profileFrame(name, { module: moduleOf(file) }));
  return builder.frameAt(frame, file, Number(line));
}

/** The usual test for a zero byte, once semicolons have been made zeros. */
function hasSemicolon(word: number): boolean {
  const zeroed = word ^ (SEMICOLON * 0x01010101);
  return ((zeroed - 0x01010101) & ~zeroed & 0x80808080) !== 0;
}

function mixed(hash: number, value: number): number {
  const product = Math.imul(hash ^ value, 0x9e3779b1);
  return product ^ (product >>> 15);
}

/** Finds frames by their bytes, so that only a new name becomes a string. */
export class FrameNames {
  /** Where the name that was last read ends. */
  end = 0;
  private readonly builder: ProfileBuilder;
  private known = new DataView(new ArrayBuffer(2 ** 16));
  /** By name: its hash, its frame, and where it starts in `known`. `starts` has one more. */
  private readonly hashes = new IntList();
  private readonly frames = new IntList();
  private readonly starts = new IntList();
  /** Open addressing; a slot holds a name's number plus one. */
  private slots = new Int32Array(2 ** 10);

  constructor(builder: ProfileBuilder) {
    this.builder = builder;
    this.starts.push(0);
  }

  /** The frame of the name from `start` to the next semicolon, or to `limit`. */
  read(bytes: DataView, start: number, limit: number): number {
    let hash = 0;
    let end = start;
    for (; end + 4 <= limit; end += 4) {
      const word = bytes.getInt32(end, true);
      if (hasSemicolon(word)) break;
      hash = mixed(hash, word);
    }
    for (; end < limit && bytes.getUint8(end) !== SEMICOLON; end++) hash = mixed(hash, bytes.getUint8(end));
    this.end = end;
    const { slots } = this;
    const starts = this.starts.values;
    const mask = slots.length - 1;
    const length = end - start;
    for (let slot = hash & mask; slots[slot] !== 0; slot = (slot + 1) & mask) {
      const name = slots[slot] - 1;
      if (this.hashes.values[name] !== hash || starts[name + 1] - starts[name] !== length) continue;
      if (sharedLength(bytes, start, this.known, starts[name], length) === length)
        return this.frames.values[name];
    }
    return this.add(Buffer.from(bytes.buffer, bytes.byteOffset + start, length), hash);
  }

  private add(text: Buffer, hash: number): number {
    const name = this.frames.length;
    const used = this.starts.values[name];
    if (used + text.length > this.known.byteLength)
      this.known = new DataView(
        Buffer.concat([new Uint8Array(this.known.buffer)], (used + text.length) * 2).buffer,
      );
    new Uint8Array(this.known.buffer).set(text, used);
    this.starts.push(used + text.length);
    this.hashes.push(hash);
    this.frames.push(frameNamed(this.builder, text.toString().trim()));
    if (name * 2 > this.slots.length) {
      this.slots = new Int32Array(this.slots.length * 4);
      for (let earlier = 0; earlier < name; earlier++) this.place(earlier);
    }
    this.place(name);
    return this.frames.values[name];
  }

  private place(name: number): void {
    const mask = this.slots.length - 1;
    let slot = this.hashes.values[name] & mask;
    while (this.slots[slot] !== 0) slot = (slot + 1) & mask;
    this.slots[slot] = name + 1;
  }
}
