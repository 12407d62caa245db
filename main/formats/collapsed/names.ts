import { IntList } from '../../models/columns.ts';
import { type ProfileBuilder, profileFrame } from '../profile/builder.ts';
import { moduleOf } from '../profile/symbols.ts';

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

/** Finds frames by their bytes, so that only a new name becomes a string. */
export class FrameNames {
  /** Where the name that was last read ends. */
  end = 0;
  private readonly builder: ProfileBuilder;
  private known = Buffer.alloc(2 ** 16);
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
  read(bytes: Buffer, start: number, limit: number): number {
    let hash = 0;
    let end = start;
    for (let byte; end < limit && (byte = bytes[end]) !== SEMICOLON; end++)
      hash = Math.imul(hash ^ byte, 0x01000193);
    this.end = end;
    hash ^= hash >>> 15;
    const { slots, known } = this;
    const starts = this.starts.values;
    const mask = slots.length - 1;
    for (let slot = hash & mask; slots[slot] !== 0; slot = (slot + 1) & mask) {
      const name = slots[slot] - 1;
      if (this.hashes.values[name] !== hash || starts[name + 1] - starts[name] !== end - start) continue;
      let at = start;
      for (const shift = starts[name] - start; at < end && known[at + shift] === bytes[at];) at++;
      if (at === end) return this.frames.values[name];
    }
    return this.add(bytes, start, end, hash);
  }

  private add(bytes: Buffer, start: number, end: number, hash: number): number {
    const name = this.frames.length;
    const used = this.starts.values[name];
    if (used + end - start > this.known.length)
      this.known = Buffer.concat([this.known], (used + end - start) * 2);
    this.starts.push(used + bytes.copy(this.known, used, start, end));
    this.hashes.push(hash);
    this.frames.push(frameNamed(this.builder, bytes.toString('utf8', start, end).trim()));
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
