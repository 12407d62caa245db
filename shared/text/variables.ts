import type { Local, Named, Variable } from '../contract.ts';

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

/** Whether a local of a runtime's heap is of a call of this frame. A coroutine has the line of its definition. */
export const isLocalOf = ({ frame: { name, location } }: Local, frame: Named): boolean =>
  name.startsWith('frame ')
    ? name === `frame ${frame.name}` && location?.line === frame.location?.line
    : name.endsWith(` ${frame.name}`);

/** Its call, and its variable where the runtime names that. */
export function localName({ frame, label }: Local): string {
  const call = frame.name.replace(/^frame /, '');
  return /^(?:(?:slot|pointer) \d+|<local>)?$/.test(label) ? call : `${label} in ${call}`;
}
