import type { Variable } from '../contract.ts';

export const OPTIMISED_OUT = '<optimised out>';

export const isAddress = (text: string): boolean => /^0x[\da-f]+$/i.test(text.trim());

/** Two locals of one name are told apart by their lines. */
export function variableNames(variables: Pick<Variable, 'name' | 'line'>[]): string[] {
  const byName = Map.groupBy(variables, ({ name }) => name);
  return variables.map(({ name, line }) =>
    line !== null && byName.get(name)?.some((other) => other.line !== line) ? `${name} (line ${line})` : name,
  );
}
