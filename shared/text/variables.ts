import type { Variable } from '../contract.ts';

export const OPTIMISED_OUT = '<optimised out>';

export const isAddress = (text: string): boolean => /^0x[\da-f]+$/i.test(text.trim());

/** Of the locals of one name, the program sees only the last. */
export function variableNames(variables: Pick<Variable, 'name' | 'role'>[]): string[] {
  const last = new Map(
    variables.flatMap(({ name, role }, at) => (role === 'local' ? [[name, at] as const] : [])),
  );
  return variables.map(({ name }, at) =>
    at < (last.get(name) ?? 0) && !name.startsWith('<') ? `${name} (shadowed)` : name,
  );
}
