import type { CensusRow } from '../../shared/contract.ts';

export function censusKey({ subject }: CensusRow): number | undefined {
  return subject.kind === 'class' ? subject.key : undefined;
}
