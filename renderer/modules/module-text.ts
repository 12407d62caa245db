import type { LoadedModule } from '../../shared/contract.ts';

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

/** What a module gives to stacks. */
export function contentsText({ symbols, lines, unwindTables }: LoadedModule): string {
  const parts = [SYMBOL_TEXTS[symbols], lines && 'lines', unwindTables.length > 0 && 'unwind tables'];
  return parts.filter(Boolean).join(', ') || 'nothing';
}
