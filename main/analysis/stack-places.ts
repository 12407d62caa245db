import { type FrameRecord, NO_STACK, type Stacks } from '../models/stacks.ts';

/** The entry of a stack's innermost frame with a source line, the program's first; failing that, with a name from the program. */
export function placeEntry({ parent, frame }: Stacks, frames: FrameRecord[], stack: number): number | null {
  let lined: number | null = null;
  let named: number | null = null;
  for (let entry = stack; entry !== NO_STACK; entry = parent[entry]) {
    const { location, category, function: name } = frames[frame[entry]];
    if (location && category !== 'runtime') return entry;
    if (location) lined ??= entry;
    if (category !== 'runtime' && name !== null) named ??= entry;
  }
  return lined ?? named;
}
