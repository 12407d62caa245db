// What a waiting thread's own code calls a lock.
import type { LockName } from '../../../../shared/contract.ts';
import { code } from '../../../../shared/text/names.ts';
import { attributesOf } from '../attributes.ts';
import { entriesOf } from '../dicts.ts';
import { localsOf } from '../frames.ts';
import type { Objects } from '../objects.ts';

const MAX_ATTRIBUTES = 200;

/** A global says most, then an attribute of a local or of a global, then a local. `frames` are innermost first. */
export function lockNameIn(objects: Objects, frames: number[], lock: number): LockName | null {
  const named = (short: string, owner = ''): LockName => ({
    short,
    phrase: `the lock ${code(short)}${owner}`,
  });
  const asAttribute = (owner: number): LockName | undefined => {
    const type = objects.typeOf(owner);
    if (type?.kind !== 'other') return undefined;
    const found = attributesOf(objects, owner)
      .take(MAX_ATTRIBUTES)
      .find(([, value]) => value === lock);
    return found && named(found[0], ` of ${code(type.name)}`);
  };
  let local: string | null | undefined;
  for (const frame of frames) {
    const entries = entriesOf(objects, objects.memory.word(frame + objects.layout.frame.globals));
    const globals = Array.from({ length: entries.count }, (_, at) => entries.value(at));
    const global = globals.includes(lock) && objects.text(entries.key(globals.indexOf(lock)));
    if (global) return named(global);
    const locals = localsOf(objects, frame).filter(({ name }) => name !== null);
    const attribute = [...locals.map(({ value }) => value), ...globals]
      .values()
      .map(asAttribute)
      .find(Boolean);
    if (attribute) return attribute;
    local ??= locals.find(({ value }) => value === lock)?.name;
  }
  return local ? named(local) : null;
}
