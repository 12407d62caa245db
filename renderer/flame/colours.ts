import type { Category, Named, TreeNode } from '../../shared/contract.ts';

export type Colouring = 'kind' | 'module' | 'change';

const [WARM_HUE, COOL_HUE] = [45, 250];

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

/** The stronger the colour, the more of the box is new or gone. */
function changeColour({ before, after }: NonNullable<TreeNode['change']>, dark: boolean): string {
  const strength = Math.sqrt(Math.abs(after - before) / Math.max(before, after, 1));
  const lightness = dark ? 0.35 + 0.15 * strength : 0.91 - 0.1 * strength;
  return `oklch(${lightness} ${0.11 * strength} ${after > before ? WARM_HUE : COOL_HUE})`;
}

export function boxColour(
  box: Named & Pick<TreeNode, 'change'>,
  colouring: Colouring,
  dark: boolean,
): string {
  const { category, module, change } = box;
  if (colouring === 'change' && change) return changeColour(change, dark);
  const hue = colouring === 'kind' ? CATEGORY_HUES[category] : module === null ? null : moduleHue(module);
  if (hue === null) return dark ? 'oklch(0.35 0.02 268)' : 'oklch(0.91 0.012 262)';
  return dark ? `oklch(0.44 0.075 ${hue})` : `oklch(0.87 0.065 ${hue})`;
}
