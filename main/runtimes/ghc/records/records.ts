// Names a closure's fields from its constructor's declaration, as far as every layout that fits agrees.
import type { ProgramSource } from '../../../models/contents.ts';
import { memoize } from '../../../models/memoize.ts';
import { splitConstructor } from '../constructor-names.ts';
import type { ValueReader } from '../values/reader.ts';
import { agreed, fitFields, type Placed, type Shape, wordsOf } from './fit.ts';
import { type Build, type Representation, Representations, type Target } from './representations.ts';
import { type Scope, Scopes } from './scopes.ts';

const MAX_SLOTS = 500;
const CACHED_SHAPES = 2000;
const PRIMITIVE = /^(?:ARR_WORDS|(?:SMALL_)?MUT_|MVAR|TVAR|TSO|WEAK|PRIM)/;

export interface RecordField {
  /** Null in a constructor without record syntax. */
  name: string | null;
  /** Null where layouts disagree. */
  placed: Placed | null;
}

/** One way to have compiled one declaration. */
interface Candidate {
  names: (string | null)[];
  /** Dictionaries come first. */
  fields: Representation[][];
}

function buildsOf(scope: Scope): Build[] {
  const rare = scope.mentions('-fno-unbox-small-strict-fields') ? (['marked'] as const) : [];
  return (['none', 'small', 'all', ...rare] as const).flatMap((unpacking) =>
    scope.strictness.map((isStrictData) => ({ unpacking, isStrictData })),
  );
}

function fit(candidates: Candidate[], shape: Shape): RecordField[] | null {
  const fitting = candidates.flatMap(({ names, fields }) => {
    const places = fitFields(fields, shape);
    return places ? { names, places: places.slice(fields.length - names.length) } : [];
  });
  if (new Set(fitting.map(({ names }) => JSON.stringify(names))).size !== 1) return null;
  const all = fitting[0].names.map((_, at) => fitting.flatMap(({ places }) => places[at]));
  const words = all.map((places) => new Set(places.flatMap(wordsOf)));
  const fields = fitting[0].names.map((name, at) => {
    const placed = agreed(all[at]);
    // What cannot be read is shown in whole words, which must then be its own.
    const isMixed =
      placed?.representation.form === 'opaque' &&
      words.some((others, other) => other !== at && !others.isDisjointFrom(words[at]));
    return { name, placed: isMixed ? null : placed };
  });
  return fields.some(({ placed }) => placed) ? fields : null;
}

/** All that is worked out from one state of the source. */
function declarationsIn(
  source: ProgramSource,
): (fullName: string, shape: () => Shape) => RecordField[] | null {
  const scopes = new Scopes(source);
  const representations = memoize(Infinity, (build: Build) => new Representations(scopes, build));
  const candidatesOf = memoize(Infinity, (fullName: string): Candidate[] => {
    const parts = splitConstructor(fullName);
    if (!parts) return [];
    return scopes.named([parts.unit, parts.module]).flatMap((scope) =>
      scope.declarations
        .flatMap(({ constructors }) => constructors ?? [])
        .filter(({ name }) => name === parts.name)
        .flatMap((constructor) =>
          buildsOf(scope).map((build) => ({
            names: constructor.fields.map(({ name }) => name),
            fields: representations(build).ofConstructor(constructor, scope),
          })),
        ),
    );
  });
  const fitted = memoize(CACHED_SHAPES, ([fullName, shape]: [string, Shape]) =>
    fit(candidatesOf(fullName), shape),
  );
  return (fullName, shape) => (candidatesOf(fullName).length > 0 ? fitted([fullName, shape()]) : null);
}

export class Records {
  private readonly reader: ValueReader;
  private readonly source: () => ProgramSource;
  private readonly known = new WeakMap<ProgramSource, ReturnType<typeof declarationsIn>>();

  constructor(reader: ValueReader, source: () => ProgramSource) {
    this.reader = reader;
    this.source = source;
  }

  /** In declared order. Null without a declaration that fits. */
  fieldsOf(closure: number): RecordField[] | null {
    const constructor = this.reader.constructorAt(closure);
    if (!constructor || constructor.known) return null;
    const { pointers, nonPointers } = constructor.info;
    if (pointers + nonPointers > MAX_SLOTS) return null;
    const source = this.source();
    const declarations = this.known.get(source) ?? declarationsIn(source);
    this.known.set(source, declarations);
    return declarations(constructor.fullName, () => ({
      targets: Array.from({ length: pointers }, (_, at) => this.targetOf(this.reader.child(closure, at))),
      words: nonPointers,
    }));
  }

  private targetOf(closure: number): Target {
    const info = this.reader.closures.info(closure);
    if (info?.constructorName)
      return { kind: 'constructor', name: splitConstructor(info.constructorName)?.name ?? '' };
    const name = info?.type.name ?? '';
    if (/^(?:FUN|PAP)/.test(name)) return { kind: 'function', name: '' };
    // A strict field can point at a top-level value before that is entered.
    if (/^(?:THUNK(?!_STATIC)|AP$)/.test(name)) return { kind: 'thunk', name: '' };
    return { kind: PRIMITIVE.test(name) ? 'primitive' : 'unknown', name };
  }
}
