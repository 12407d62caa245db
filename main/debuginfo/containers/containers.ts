// Recognises standard containers by their names.
import type { Type } from '../dwarf/type.ts';
import type { Container } from './container.ts';
import { llvmContainer } from './libcxx.ts';
import { gnuContainer } from './libstdcxx.ts';
import { rustContainer } from './rust.ts';

const LIBRARIES: [RegExp, (type: Type, noun: string) => Container | null][] = [
  [/^std::__(?:1|ndk1)::(\w+)</, llvmContainer],
  [/^std::(?:__cxx11::)?(\w+)</, gnuContainer],
  [/^(?:std|alloc|hashbrown)::(?:[a-z_]+::)+([A-Z]\w*)(?:<|$)/, rustContainer],
];

/** Null for any other type, and for one whose members are not as expected. */
export function containerOf(stated: Type): Container | null {
  const type = stated.resolved();
  const name = type?.name();
  if (!type || !name) return null;
  for (const [pattern, read] of LIBRARIES) {
    const noun = pattern.exec(name)?.[1];
    // A class that is nested in a container is not that container.
    if (noun && type.ownName?.split('<')[0].endsWith(noun)) return read(type, noun);
  }
  return null;
}
