// A whole value as it is saved and as it is shown, a block at a time.
import type { Encoding, Gap, WholeValue, WholeValues } from '../../models/whole-values.ts';
import { BLOCK_BYTES, blockOf, isShort } from './blocks.ts';

const GAP_NOTES: Record<Gap, string> = {
  unevaluated: 'A part of it is an unevaluated thunk, which is left as it is.',
  cycle: 'It is cyclic: it goes on repeating after what is given.',
  cut: 'V8 cuts long strings when it writes a snapshot, so a part of it may be missing.',
  slice: 'A part of it is a slice of another string, and the snapshot does not say which slice.',
  missing: 'A part of it is damaged or not in the dump.',
};
/** Stands for a gap inside a text. */
const UNKNOWN = '�';
const HEX_LINE_BYTES = 16;
/** Bytes are shown as text if at most this share of their start is something else. */
const MAX_UNPRINTABLE = 0.1;

const LABELS = { utf8: 'utf-8', utf16le: 'utf-16le', utf16be: 'utf-16be' };

/** With `hasMore`, it keeps a split character for the next call. */
export function decoderOf(encoding: Encoding): (bytes: Buffer, hasMore?: boolean) => string {
  // To a TextDecoder, Latin-1 means Windows-1252.
  if (encoding === 'latin1') return (bytes) => bytes.toString('latin1');
  const decoder = new TextDecoder(LABELS[encoding], { ignoreBOM: true });
  return (bytes, hasMore = false) => decoder.decode(bytes, { stream: hasMore });
}

function* decoded(blocks: Iterable<Buffer>, encoding: Encoding): Generator<string> {
  const decode = decoderOf(encoding);
  for (const block of blocks) yield decode(block, true);
  yield decode(Buffer.alloc(0));
}

function* inHex(blocks: Iterable<Buffer>, lineEnd: string): Generator<string> {
  let count = 0;
  for (const block of blocks)
    yield block
      .toString('hex')
      .replace(/../g, (byte) => (count++ === 0 ? '' : count % HEX_LINE_BYTES === 1 ? lineEnd : ' ') + byte);
}

/** A buffer is often filled only in part, so zeros at its end do not count. */
function looksLikeText(block: Buffer): boolean {
  const text = block.toString('utf8', 0, block.findLastIndex((byte) => byte !== 0) + 1);
  const unprintable = text.match(/[^\P{Cc}\t\r\n]|�/gu)?.length ?? 0;
  return text !== '' && unprintable <= text.length * MAX_UNPRINTABLE;
}

/** It can be read once. */
export class Reading {
  private readonly values: WholeValues;
  private readonly value: WholeValue;
  private readonly met = new Set<string>();

  constructor(values: WholeValues, value: WholeValue) {
    this.values = values;
    this.value = value;
  }

  get isBytes(): boolean {
    return this.value.encoding === 'bytes';
  }

  /** About what has been read so far. */
  get notes(): string[] {
    return [...this.met];
  }

  get hasGap(): boolean {
    return Object.values(GAP_NOTES).some((note) => this.met.has(note));
  }

  /** Bytes as they are, and text in UTF-8. Each block lasts until the next. */
  *saved(): Generator<Buffer> {
    if (this.isBytes) {
      yield* this.blocks();
      return;
    }
    let batch = '';
    for (const text of this.shown()) {
      batch += text;
      if (batch.length < BLOCK_BYTES || /[\ud800-\udbff]$/.test(text)) continue;
      yield Buffer.from(batch);
      batch = '';
    }
    yield Buffer.from(batch);
  }

  /** `hexLineEnd` goes between lines of hex. */
  *shown(hexLineEnd = '\n'): Generator<string> {
    const { encoding } = this.value;
    if (encoding === null) {
      yield* this.strings();
      return;
    }
    if (encoding !== 'bytes') {
      yield* decoded(this.blocks(), encoding);
      return;
    }
    const rest = this.blocks();
    const first = rest.next();
    if (first.done) return;
    const blocks = [[first.value], rest].values().flatMap((part) => part);
    if (!looksLikeText(first.value)) {
      yield* inHex(blocks, hexLineEnd);
      return;
    }
    for (const text of decoded(blocks, 'utf8')) {
      if (text.includes(UNKNOWN))
        this.met.add(`Bytes that are not UTF-8 show as ${UNKNOWN}. Saving keeps them.`);
      yield text;
    }
  }

  private *strings(): Generator<string> {
    const { spoiling } = this.values;
    let gaps = 0;
    for (const piece of this.value.pieces) {
      if (typeof piece !== 'string') {
        if ('gap' in piece) this.met.add(GAP_NOTES[piece.gap]);
        gaps++;
      } else if (piece !== '') {
        if (gaps > 0) this.met.add(`${UNKNOWN} stands for what is not known.`);
        if (spoiling?.sign.test(piece)) this.met.add(spoiling.note);
        yield UNKNOWN.repeat(gaps) + piece;
        gaps = 0;
      }
    }
  }

  /** They stop at the first gap, so that no byte is out of its place. */
  private *blocks(): Generator<Buffer, undefined> {
    for (const piece of this.value.pieces) {
      if (typeof piece === 'string') continue;
      if ('gap' in piece) return void this.met.add(GAP_NOTES[piece.gap]);
      for (let at = 0; at < piece.bytes; at += BLOCK_BYTES) {
        const block = blockOf(this.values, piece, at);
        yield block;
        if (isShort(block, piece, at)) return void this.met.add(GAP_NOTES.missing);
      }
    }
  }

  /** Some of what is shown. No character is split between two parts. */
  part(offset: number, limit: number, hexLineEnd?: string): { text: string; hasMore: boolean } {
    let [text, passed] = ['', 0];
    for (const piece of this.shown(hexLineEnd)) {
      text += piece.slice(Math.max(0, offset - passed));
      if ((passed += piece.length) > offset + limit + 1) break;
    }
    const edge = (at: number): number => at + Number(/[\udc00-\udfff]/.test(text.charAt(at)));
    return { text: text.slice(offset > 0 ? edge(0) : 0, edge(limit)), hasMore: text.length > edge(limit) };
  }
}
