import type { Category, Named } from '../../shared/contract.ts';

export type Colouring = 'kind' | 'module';

/** OKLCH hues. Null is grey. */
const CATEGORY_HUES: Record<Category, number | null> = {
  root: null,
  runtime: null,
  thread: 50,
  global: 105,
  thunk: 78,
  frame: 262,
  function: 195,
  data: 293,
  collection: 232,
  mutable: 2,
  bytes: 158,
};

/** The same module gets the same hue in every trace. */
function moduleHue(module: string): number {
  let hash = 0;
  for (const character of module) hash = (hash * 31 + character.charCodeAt(0)) % 65_521;
  return (hash * 137.5) % 360;
}

export function boxColour({ category, module }: Named, colouring: Colouring, dark: boolean): string {
  const hue = colouring === 'kind' ? CATEGORY_HUES[category] : module === null ? null : moduleHue(module);
  if (hue === null) return dark ? 'oklch(0.35 0.02 268)' : 'oklch(0.91 0.012 262)';
  return dark ? `oklch(0.44 0.075 ${hue})` : `oklch(0.87 0.065 ${hue})`;
}
