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

function partOf(previews: Previews, value: Value, step: string): Value | undefined {
  const view = previews.view(value);
  const index = /^\[\d+\]$/.test(step) ? Number(step.slice(1, -1)) : null;
  if (view.kind === 'list') return index === null ? undefined : view.entries(index, 1).at(0)?.value;
  if (view.kind === 'pointer' && view.target && (step === '*' || index !== null))
    return { ...view.target, address: view.target.address + (index ?? 0) * (view.target.type.size() ?? 0) };
  // A smart pointer or a reference already stands for its target.
  if (step === '*' && view.kind === 'record') return value;
  return previews.parts(value, 0, MAX_SEARCHED).rows.findLast(({ name }) => name === step)?.value;
}

export function follow(previews: Previews, start: Declared, steps: string[]): Declared {
  return steps.reduce((outer: Declared, step): Declared => {
    const { name, value } = outer;
    const part = value instanceof UnknownValue ? value : attempt(() => partOf(previews, value, step));
    if (part instanceof UnknownValue) throw new InputError(`\`${name}\` cannot be read: ${part.message}.`);
    if (!part)
      throw new InputError(
        step === '*' ? `\`${name}\` points to nothing that can be read.` : `\`${name}\` has no \`${step}\`.`,
      );
    const whole = step === '*' ? `*${name}` : step.startsWith('[') ? name + step : `${name}.${step}`;
    return { name: whole, role: 'part', line: null, type: part.type, value: part };
  }, start);
}
