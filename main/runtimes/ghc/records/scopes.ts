// Finds a module in the source folders, and the declarations that the names of its types refer to.
import type { ProgramSource } from '../../../models/contents.ts';
import { memoize } from '../../../models/memoize.ts';
import { type Declaration, type HaskellModule, readModule } from './declarations.ts';
import { LIBRARY } from './library.ts';

const MAX_SEARCHED_MODULES = 200;

export interface Scope extends HaskellModule {
  unit: string;
  /** Whether a field without a mark is strict. Both answers, if that is not known. */
  strictness: boolean[];
  /** A pragma or its package's manifest has this flag. */
  mentions(flag: string): boolean;
}

export interface Declared {
  scope: Scope;
  declaration: Declaration;
}

function scopeOf(unit: string, text: string, manifest: string | null): Scope {
  const module = readModule(text);
  const settings = manifest?.replace(/^\s*(?:--|#).*/gm, '').split(/[\s,:"'[\]]+/) ?? [];
  const isStrict = (word: string): boolean => /^(?:-X)?Strict(?:Data)?$/.test(word);
  const own = module.options.findLast((word) => isStrict(word) || word === 'NoStrictData');
  // A manifest's setting may be for another of its components, and without one the flags are not known.
  const inherited = manifest === null || settings.some(isStrict) ? [false, true] : [false];
  return {
    ...module,
    unit,
    strictness: own === undefined ? inherited : [isStrict(own)],
    mentions: (flag) => module.options.includes(flag) || settings.includes(flag),
  };
}

const declaredIn = (scope: Scope, name: string): Declared[] =>
  scope.declarations.filter((one) => one.name === name).map((declaration) => ({ scope, declaration }));

export class Scopes {
  readonly library = scopeOf('', LIBRARY, '');
  /** Several files can claim to be one module. */
  readonly named: (module: [unit: string | null, name: string]) => Scope[];

  constructor(source: ProgramSource) {
    this.named = memoize(Infinity, ([unit, name]: [string | null, string]) =>
      source
        .filesOf(unit, name)
        .map(({ text, manifest }) => scopeOf(unit ?? '', text, manifest))
        .filter((scope) => scope.name === name),
    );
  }

  /** Empty for a type that is neither in the source folders nor a common one. */
  resolve(scope: Scope, written: string): Declared[] {
    const dot = written.lastIndexOf('.');
    const [qualifier, name] = [written.slice(0, Math.max(0, dot)), written.slice(dot + 1)];
    const own = dot < 0 || qualifier === scope.name ? declaredIn(scope, name) : [];
    if (own.length > 0) return own;

    const importedBy = ({ imports, unit }: Scope, as: string): Scope[] =>
      imports
        .filter((one) => one.admits(name) && (as ? one.alias === as : !one.isQualified))
        .flatMap(({ module }) => {
          const beside = this.named([unit || null, module]);
          return beside.length > 0 ? beside : this.named([null, module]);
        });
    // A module can export what it imports. Exports are not read, so every declaration in reach is a candidate.
    const reached = new Set(importedBy(scope, qualifier));
    const found: Declared[] = [];
    for (const module of reached) {
      const here = declaredIn(module, name);
      found.push(...here);
      if (here.length === 0 && reached.size < MAX_SEARCHED_MODULES)
        for (const next of importedBy(module, '')) reached.add(next);
    }
    return [...found, ...declaredIn(this.library, name)];
  }
}
