// Gives the typer the program's globals and locals, and keeps the values outside the heap that those lead to.
import { firstIndex } from '../../../../shared/util/binary-search.ts';
import type { Memory } from '../../../target/memory.ts';
import { byStart, rangeAt } from '../../../target/module.ts';
import type { RootWords } from '../heap/root-words.ts';
import type { Spans } from '../heap/spans.ts';
import type { Specials } from '../heap/specials.ts';
import type { ScannedStack, StackFrame } from '../heap/stack-scanner.ts';
import { type GoProcess, WORD } from '../process.ts';
import type { CodePoint } from '../stack-walk.ts';
import { fieldPath } from './field-paths.ts';
import type { Shape, Shapes, Step } from './shapes.ts';
import { type Outside, pointerOffset, Typer } from './typer.ts';
import { type Local, localsAt } from './variables.ts';

/** A value in static data or on a stack, such as a struct or a map that did not escape. */
export interface Placed {
  address: number;
  shape: Shape;
  count: number;
  words: RootWords;
}

export interface TypedGlobal extends Placed {
  name: string;
}

/** A step of a local. Places count from the canonical frame address, and are null for what is not on the stack. */
interface LocalStep {
  step: Step;
  pointer: number;
  places: (number | null)[];
}

function placeOf({ pieces }: Local, offset: number): number | null {
  const piece = pieces.find(({ start, end }) => offset >= start && offset < end);
  return piece ? piece.place + offset - piece.start : null;
}

export class Seeds implements Outside {
  readonly typer: Typer;
  /** By address. */
  readonly globals: TypedGlobal[] = [];
  readonly placed = new Map<number, Placed>();
  private readonly shapes: Shapes;
  private readonly areas: RootWords[];
  private readonly frames = new Map<CodePoint, { locals: Local[]; steps: LocalStep[] }>();

  constructor(process: GoProcess, spans: Spans, shapes: Shapes, data: RootWords[], stacks: ScannedStack[]) {
    this.shapes = shapes;
    this.areas = [...data, ...stacks.map(({ words }) => words)].sort(byStart);
    this.typer = new Typer(process, spans, shapes, this);
  }

  typeAll(stacks: ScannedStack[], { attached, finalized }: Specials): void {
    const { typer, shapes } = this;
    for (const { name, address, type } of shapes.types.globals) {
      const words = rangeAt(this.areas, address);
      const shape = words && shapes.valueOf(type());
      if (words && shape && shape.size > 0 && address + shape.size <= words.end)
        this.globals.push({ name, address, shape, count: 1, words });
    }
    for (const { address, shape } of this.globals) typer.read(address, shape);
    typer.spread();
    for (const { words, frames } of stacks)
      for (const { point, base } of frames.toReversed())
        for (const { step, pointer, places } of this.frameAt(point).steps) {
          const [first, second, third] = places.map((place) => (place === null ? 0 : base + place));
          if (
            step.kind === 'inline'
              ? base + pointer + step.count * (step.shape?.size ?? 0) <= words.end
              : words.has(base + pointer)
          )
            typer.take(step, first, second, third);
        }
    for (const { isClosure, pointer } of attached.values().flatMap((all) => all))
      if (isClosure) typer.claimClosure(pointer);
    for (const [object, pointer] of finalized)
      typer.claim(object, shapes.valueOf(shapes.types.ofDescriptor(pointer)?.element() ?? null), 1, 1);
    typer.finish();
  }

  /** Of the variable that has a word of a frame, with the path to it. */
  nameIn({ point, base }: StackFrame, word: number): string | null {
    const at = word - base;
    for (const { name, type, pieces } of this.frameAt(point).locals) {
      const piece = pieces.find(({ start, end, place }) => at >= place && at < place + end - start);
      if (!piece || /^[.~]/.test(name)) continue;
      const path = fieldPath(type, piece.start + at - piece.place);
      return /^\w/.test(path) ? `${name}.${path}` : name + path;
    }
    return null;
  }

  /** Of the string or slice whose pointer is a word of a frame. Null for anything else, and NaN if its length is lost. */
  bytesIn({ point, base }: StackFrame, word: number, memory: Memory): number | null {
    const { step, places } = this.frameAt(point).steps.find(({ pointer }) => base + pointer === word) ?? {};
    if (step?.kind !== 'string' && step?.kind !== 'slice') return null;
    const length = places?.[1] ?? null;
    return length === null ? NaN : memory.word(base + length) * (step.shape?.size ?? 0);
  }

  isLive(word: number): boolean {
    return rangeAt(this.areas, word)?.has(word) ?? false;
  }

  place(address: number, shape: Shape, count: number): boolean {
    const { globals, placed } = this;
    const [words, bytes] = [rangeAt(this.areas, address), count * shape.size];
    if (!words || address + bytes > words.end) return false;
    const global = globals[firstIndex(globals.length, (at) => globals[at].address > address) - 1] as
      Placed | undefined;
    if (global && address < global.address + global.shape.size) return false;
    const earlier = placed.get(address);
    if (earlier && earlier.count * earlier.shape.size >= bytes) return false;
    placed.set(address, { address, shape, count, words });
    return true;
  }

  private frameAt(point: CodePoint): { locals: Local[]; steps: LocalStep[] } {
    let frame = this.frames.get(point);
    if (frame) return frame;
    const { types } = this.shapes;
    // A variable that was saved for a call can be listed in its register until that call has returned.
    const locals = [...new Set([point.lookupPc + types.bias, point.pc])].flatMap((pc) =>
      localsAt(types, point.func.entry + types.bias, pc),
    );
    const steps = locals.flatMap((local) =>
      this.shapes.stepsOf(this.shapes.valueOf(local.type) as Shape).flatMap((step) => {
        const pointer = placeOf(local, pointerOffset(step));
        const places = [0, 1, 2].map((word) => placeOf(local, step.offset + word * WORD));
        return pointer === null ? [] : { step, pointer, places };
      }),
    );
    this.frames.set(point, (frame = { locals, steps }));
    return frame;
  }
}
