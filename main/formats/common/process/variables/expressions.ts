// The few expressions that name a value: a variable, and then fields, elements and what pointers point to.
import { InputError } from '../../../../../shared/input/problems.ts';
import type { Previews } from '../../../../debuginfo/values/previews.ts';
import { attempt, UnknownValue } from '../../../../debuginfo/values/unknown-value.ts';
import type { Value } from '../../../../debuginfo/values/value-memory.ts';
import type { Declared } from './declared.ts';

const EXPRESSION = /^(\*?)([\p{L}_$][\p{L}\d_$:]*)((?:(?:\.|->)[\p{L}\d_$]+|\[(?:"[^"]*"|[^\]]+)\])*)$/u;
const STEP = /(?:\.|->)([\p{L}\d_$]+)|(\[(?:"[^"]*"|[^\]]+)\])/gu;
/** Of a map, for a key. */
const MAX_SEARCHED = 100_000;

export interface Expression {
  variable: string;
  /** The names of parts: `lines`, `[2]`, `*`. */
  steps: string[];
}

export function parseExpression(text: string): Expression {
  const [, star, variable, rest] = EXPRESSION.exec(text.trim()) ?? [];
  if (!variable)
    throw new InputError(
      'Give a variable with any fields and indexes, such as `order->lines[2].sku`, or an address such as 0x7ffc1000.',
    );
  return {
    variable,
    steps: [...Array.from(rest.matchAll(STEP), ([, field, index]) => field || index), ...(star ? ['*'] : [])],
  };
}

/** In place of a part, it may say what is wrong with the value. */
function partOf(previews: Previews, value: Value, step: string): Value | string | undefined {
  const view = previews.view(value);
  if (view.kind === 'word') return `is ${view.text}`;
  const index = /^\[\d+\]$/.test(step) ? Number(step.slice(1, -1)) : null;
  if (view.kind === 'list') return index === null ? undefined : view.entries(index, 1).at(0)?.value;
  if (view.kind === 'pointer' && view.target && (step === '*' || index !== null))
    return { ...view.target, address: view.target.address + (index ?? 0) * (view.target.type.size() ?? 0) };
  if (view.kind === 'pointer' && !view.target)
    return view.address === 0n ? 'is a null pointer' : 'points to nothing that can be read';
  if (view.kind === 'text' && view.character && (step === '*' || index !== null))
    return (index ?? 0) < (view.length ?? view.limit)
      ? { type: view.character, address: view.address + (index ?? 0) * (view.character.size() ?? 1) }
      : undefined;
  // A smart pointer or a reference already stands for its target.
  if (step === '*' && view.kind === 'record') return value;
  return previews.parts(value, 0, MAX_SEARCHED).rows.findLast(({ name }) => name === step)?.value;
}

export function follow(previews: Previews, start: Declared, steps: string[]): Declared {
  return steps.reduce((outer: Declared, step): Declared => {
    const { name, value } = outer;
    const part = value instanceof UnknownValue ? value : attempt(() => partOf(previews, value, step));
    if (part instanceof UnknownValue) throw new InputError(`\`${name}\` cannot be read: ${part.message}.`);
    if (typeof part !== 'object') throw new InputError(`\`${name}\` ${part ?? `has no \`${step}\``}.`);
    const whole = step === '*' ? `*${name}` : step.startsWith('[') ? name + step : `${name}.${step}`;
    return { name: whole, role: 'part', line: null, type: part.type, value: part };
  }, start);
}
