import { changeStrength } from '../../shared/flame/changes.ts';
import type { Category, Named, TreeNode } from '../../shared/contract.ts';
import { moduleOf } from '../../shared/text/names.ts';

export type Colouring = 'kind' | 'module' | 'name' | 'change';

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

/** Few enough for boxes to be drawn colour by colour. */
const [HUES, STRENGTHS] = [48, 16];

/** The same name gets the same hue in every trace. */
function hueOf(name: string): number {
  let hash = 0;
  for (const character of name) hash = (hash * 31 + character.charCodeAt(0)) % 65_521;
  return ((hash * 19) % HUES) * (360 / HUES);
}

/** The stronger the colour, the more of the box is new or gone. */
function changeColour({ before, after }: NonNullable<TreeNode['change']>, dark: boolean): string {
  const strength = Math.round(changeStrength({ before, after }) * STRENGTHS) / STRENGTHS;
  const lightness = dark ? 0.35 + 0.15 * strength : 0.91 - 0.1 * strength;
  return `oklch(${lightness} ${0.11 * strength} ${after > before ? WARM_HUE : COOL_HUE})`;
}

function boxColour(box: Named & Pick<TreeNode, 'change'>, colouring: Colouring, dark: boolean): string {
  const { category, change } = box;
  if (colouring === 'change' && change) return changeColour(change, dark);
  // Where a profile has no modules, its functions are still told apart.
  const name = (colouring === 'module' ? moduleOf(box) : null) ?? box.fullName;
  const hue = colouring === 'kind' || category === 'root' ? CATEGORY_HUES[category] : hueOf(name);
  if (hue === null) return dark ? 'oklch(0.35 0.02 268)' : 'oklch(0.91 0.012 262)';
  return dark ? `oklch(0.44 0.075 ${hue})` : `oklch(0.87 0.065 ${hue})`;
}

/** `boxColour`, worked out once for each name. */
export function boxColours(colouring: Colouring, dark: boolean): (box: TreeNode) => string {
  if (colouring === 'change' || colouring === 'kind') return (box) => boxColour(box, colouring, dark);
  const known = new Map<string, string>();
  return (box) => {
    let colour = known.get(box.id);
    if (colour === undefined) known.set(box.id, (colour = boxColour(box, colouring, dark)));
    return colour;
  };
}
