// Finds a text in a value that comes in pieces. Bytes are never decoded: the text is encoded instead, and both
// are compared as strings with one character for each byte.
import type { ValueHit } from '../../../shared/contract.ts';
import type { Extent } from '../../models/contents.ts';
import type { Encoding, Gap, WholeValue, WholeValues } from '../../models/whole-values.ts';
import { BLOCK_BYTES, blockOf, isShort } from './blocks.ts';
import { decoderOf } from './reading.ts';

/** Characters that are shown on each side of a match. */
const CONTEXT = 24;
/** Enough bytes for one more than that, in any encoding. */
const CONTEXT_UNITS = 4 * (CONTEXT + 2);
/** What taking a piece costs, as a number of characters. */
const PIECE_COST = 64;
/** A buffer does not say how its text is encoded. */
const IN_BYTES: Encoding[] = ['utf8', 'latin1', 'utf16le'];

interface Needle {
  units: string;
  encoding: Encoding | null;
  /** A match starts at a multiple of this. */
  width: number;
}

function needlesIn(text: string, encodings: Encoding[]): Needle[] {
  const needles = encodings.flatMap((encoding): Needle[] => {
    if (encoding === 'latin1' && /[^\0-\xff]/.test(text)) return [];
    const bytes =
      encoding === 'utf16be' ? Buffer.from(text, 'utf16le').swap16() : Buffer.from(text, encoding);
    return [{ units: bytes.toString('latin1'), encoding, width: encoding.startsWith('utf16') ? 2 : 1 }];
  });
  return needles.filter(({ units }, at) => needles.findIndex((other) => other.units === units) === at);
}

export interface Scan {
  /** It stops once it has cost this much. */
  allowance?: number;
  /** Whether a match, given by its place in the value, counts. */
  accepts?: (offset: number, length: number) => boolean;
  wantsContext?: boolean;
}

export class Matcher {
  // What the last scan met.
  cost = 0;
  readonly gaps = new Set<Gap | 'allowance'>();
  extents: Extent[] = [];

  private readonly values: WholeValues;
  private readonly text: string;
  private readonly needles: Map<WholeValue['encoding'], Needle[]>;
  /** The end of what has been read, and how far into the value that starts. */
  private window = '';
  private offset = 0;
  private found: { needle: Needle; before: string; after: string } | null = null;
  /** A gap follows the match. */
  private isBroken = false;

  constructor(values: WholeValues, text: string) {
    this.values = values;
    this.text = text;
    const spellings = new Set([text, values.spoiling?.spelt(text) ?? text]);
    this.needles = new Map([
      [null, Array.from(spellings, (units) => ({ units, encoding: null, width: 1 }))],
      ['bytes', needlesIn(text, IN_BYTES)],
    ]);
    for (const encoding of [...IN_BYTES, 'utf16be'] as const)
      this.needles.set(encoding, needlesIn(text, [encoding]));
  }

  scan({ encoding, pieces }: WholeValue, { allowance = Infinity, accepts, wantsContext }: Scan): boolean {
    const needles = this.needles.get(encoding)!;
    this.cost = this.offset = 0;
    this.window = '';
    this.found = null;
    if (this.gaps.size > 0) this.gaps.clear();
    if (this.extents.length > 0) this.extents = [];
    for (const piece of pieces) {
      this.cost += PIECE_COST;
      if (typeof piece === 'string') this.add(piece, needles, accepts);
      else if ('gap' in piece) this.skip(piece.gap);
      else {
        this.extents.push(piece);
        for (let at = 0; at < piece.bytes && !this.hasContext(); at += BLOCK_BYTES) {
          if (this.cost > allowance) return this.giveUp();
          const block = blockOf(this.values, piece, at);
          this.add(block.toString('latin1'), needles, accepts);
          if (!isShort(block, piece, at)) continue;
          this.skip('missing');
          break;
        }
      }
      // The extents after a match are wanted too, as their storage is not to be reported.
      if (wantsContext ? this.hasContext() : encoding === null && this.isFound()) break;
      if (this.cost > allowance) return this.giveUp();
    }
    return this.isFound();
  }

  /** Of the last scan. */
  match(): ValueHit['match'] {
    const { needle, before = '', after = '' } = this.found ?? {};
    const characters = (units: string): string[] => [
      ...(needle?.encoding ? decoderOf(needle.encoding)(Buffer.from(units, 'latin1')) : units),
    ];
    const [head, tail] = [characters(before), characters(after)];
    const goesOn = tail.length > CONTEXT || this.gaps.has('allowance') || this.isBroken;
    return {
      before: (head.length > CONTEXT ? '…' : '') + head.slice(-CONTEXT).join(''),
      text: this.text,
      after: tail.slice(0, CONTEXT).join('') + (goesOn ? '…' : ''),
    };
  }

  private isFound(): boolean {
    return this.found !== null;
  }

  private hasContext(): boolean {
    return this.found !== null && (this.isBroken || this.found.after.length >= CONTEXT_UNITS);
  }

  private giveUp(): boolean {
    this.gaps.add('allowance');
    return this.isFound();
  }

  /** No match lies across a gap. */
  private skip(gap: Gap): void {
    this.gaps.add(gap);
    this.isBroken = true;
    this.offset += this.window.length;
    this.window = '';
  }

  private add(units: string, needles: Needle[], accepts: Scan['accepts']): void {
    this.cost += units.length;
    if (units === '' || this.hasContext()) return;
    if (this.found) {
      this.found.after += units.slice(0, CONTEXT_UNITS);
      return;
    }
    // No character of a string takes more than three bytes.
    const dropped = Math.max(0, this.window.length - 4 * this.text.length - CONTEXT_UNITS) & ~1;
    const seen = this.window.length - dropped;
    const window = (this.window = this.window.slice(dropped) + units);
    this.offset += dropped;
    for (const needle of needles) {
      const { length } = needle.units;
      let at = window.indexOf(needle.units, seen - length + 1);
      while (at >= 0 && (at % needle.width !== 0 || accepts?.(this.offset + at, length) === false))
        at = window.indexOf(needle.units, at + 1);
      if (at < 0) continue;
      this.isBroken = false;
      this.found = {
        needle,
        before: window.slice(Math.max(0, at - CONTEXT_UNITS), at),
        after: window.slice(at + length, at + length + CONTEXT_UNITS),
      };
      return;
    }
  }
}
