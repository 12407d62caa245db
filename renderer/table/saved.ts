// What the common kinds of column save as CSV.
import type { Named } from '../../shared/contract.ts';
import type { Cell } from '../../shared/exports/formats.ts';

type Placed = Pick<Named, 'location'> & Partial<Pick<Named, 'module'>>;

export const savedName = ({ name, fullName }: Named): Record<string, Cell> => ({ name, full_name: fullName });

export const savedPlace = (of: Placed | null): Record<string, Cell> => ({
  module: of?.module ?? null,
  file: of?.location?.file ?? null,
  line: of?.location?.line ?? null,
});
