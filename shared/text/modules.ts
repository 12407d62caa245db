import type { LoadedModule } from '../contract.ts';

export const STATUS_TEXTS: Record<LoadedModule['status'], string> = {
  found: 'found',
  'in-dump': 'in the dump',
  missing: 'missing',
  'other-build': 'another build',
};

const SYMBOL_TEXTS: Record<LoadedModule['symbols'], string | null> = {
  full: 'symbols',
  exported: 'exported symbols',
  none: null,
};

/** What a module gives to stacks. `tables` are the words for its unwind tables. */
export function contentsOf({ symbols, lines }: LoadedModule, tables: string[]): string {
  return [SYMBOL_TEXTS[symbols], lines && 'lines', ...tables].filter(Boolean).join(', ');
}

/** The same in short. */
export const contentsText = (module: LoadedModule): string =>
  contentsOf(module, module.unwindTables.length > 0 ? ['unwind tables'] : []) || 'nothing';
