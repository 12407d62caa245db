// Goes through a recording's records in the file's order, unpacking those that are compressed.
import { ZstdDecompress } from 'minizlib';
import { type ByteSource, readU64 } from '../../io/input-file.ts';

export const RECORD = {
  mmap: 1,
  lost: 2,
  comm: 3,
  fork: 7,
  sample: 9,
  mmap2: 10,
  lostSamples: 13,
  attr: 64,
  tracingData: 66,
  buildId: 67,
  auxtrace: 71,
  eventUpdate: 78,
  feature: 80,
  compressed: 81,
  /** Its data follows a length, and is padded. */
  compressed2: 83,
} as const;

/** The low bits of a record's `misc`: what the processor was running. */
export const CPU_MODE = { mask: 7, kernel: 1, user: 2, hypervisor: 3 } as const;
export const isGuest = (mode: number): boolean => mode > CPU_MODE.hypervisor;

const RECORD_HEADER_BYTES = 8;
/** No kernel or perf has come near this. */
const MAX_TYPE = 255;
/** Several of the largest records, yet within the processor's cache. */
const WINDOW_BYTES = 2 ** 18;
/** zstd can grow 32,768-fold, so this bounds what one step unpacks. */
const PACKED_SLICE_BYTES = 4096;

/** A cursor over a stream of records, from the file or from zstd. Its buffer is reused, so nothing may keep its bytes. */
export class RecordWindow {
  readonly bytes = Buffer.allocUnsafeSlow(WINDOW_BYTES);
  readonly view = new DataView(this.bytes.buffer);
  type = 0;
  misc = 0;
  /** The record's body. */
  start = 0;
  end = 0;
  filled = 0;
  isDamaged = false;

  get body(): Buffer {
    return this.bytes.subarray(this.start, this.end);
  }

  /** Moves to the next record, if the window holds all of it. */
  next(): boolean {
    const { view, end: at } = this;
    if (at + RECORD_HEADER_BYTES > this.filled) return false;
    const type = view.getUint32(at, true);
    const size = view.getUint16(at + 6, true);
    this.isDamaged = size < RECORD_HEADER_BYTES || type === 0 || type > MAX_TYPE;
    if (this.isDamaged || at + size > this.filled) return false;
    this.type = type;
    this.misc = view.getUint16(at + 4, true);
    this.start = at + RECORD_HEADER_BYTES;
    this.end = at + size;
    return true;
  }

  /** Drops what has been read, and gives room for at most `length` more bytes, which the caller must fill. */
  extend(length: number): Buffer {
    this.bytes.copyWithin(0, this.end, this.filled);
    const kept = this.filled - this.end;
    this.end = 0;
    this.filled = Math.min(WINDOW_BYTES, kept + length);
    return this.bytes.subarray(kept, this.filled);
  }
}

type Visit = (record: RecordWindow) => void;

/** All compressed records are parts of one zstd stream, and a record inside may span two of them. */
class PackedRecords {
  readonly window = new RecordWindow();
  isUsed = false;
  private readonly decoder = new ZstdDecompress({});

  constructor(visit: Visit) {
    const { window } = this;
    this.decoder.on('error', () => (window.isDamaged = true));
    this.decoder.on('data', (plain: Buffer) => {
      for (let at = 0; at < plain.length && !window.isDamaged;) {
        at += plain.copy(window.extend(plain.length - at), 0, at);
        while (window.next()) visit(window);
      }
    });
  }

  add(packed: Buffer): void {
    this.isUsed = true;
    for (let at = 0; at < packed.length && !this.window.isDamaged; at += PACKED_SLICE_BYTES)
      this.decoder.write(packed.subarray(at, at + PACKED_SLICE_BYTES));
  }

  close(): void {
    this.decoder.close();
  }
}

/** How many bytes follow a record without being counted in its size. */
function payloadBytes({ type, start, end, bytes }: RecordWindow): number {
  if (type === RECORD.tracingData && end - start >= 4) return Math.ceil(bytes.readUInt32LE(start) / 8) * 8;
  return type === RECORD.auxtrace && end - start >= 8 ? readU64(bytes, start) : 0;
}

/** Where reading stopped, if that was before the end. */
export type Stop = { cause: 'cut' | 'damaged'; offset: number } | null;

/** `cut` is where a record starts that reading could begin at, or null once records have been compressed. */
type OnWindow = (fraction: number, cut: number | null) => void;

export function readRecords(
  file: ByteSource,
  { start, end }: { start: number; end: number },
  visit: Visit,
  onWindow: OnWindow = () => {},
): Stop {
  const window = new RecordWindow();
  const packed = new PackedRecords(visit);
  let position = start;
  const offset = (): number => position - window.filled + window.end;
  const stop = (cause: 'cut' | 'damaged'): Stop => ({ cause, offset: offset() });
  try {
    while (position < end) {
      const room = window.extend(end - position);
      file.readInto(room, position);
      position += room.length;
      while (window.next()) {
        if (window.type === RECORD.compressed) packed.add(window.body);
        else if (window.type !== RECORD.compressed2) visit(window);
        else if (window.end - window.start >= 8)
          packed.add(window.body.subarray(8, 8 + readU64(window.bytes, window.start)));
        if (packed.window.isDamaged) return stop('damaged');
        const next = window.end + payloadBytes(window);
        window.end = Math.min(next, window.filled);
        position += next - window.end;
      }
      if (window.isDamaged) return stop('damaged');
      onWindow((position - start) / (end - start), packed.isUsed ? null : offset());
    }
    const isWhole = position === end && [window, packed.window].every((own) => own.end === own.filled);
    return isWhole ? null : stop('cut');
  } finally {
    packed.close();
  }
}
