import { demangle, isMangled } from '../../../debuginfo/demangle.ts';
import type { FrameRecord } from '../../../models/stacks.ts';
import { profileFrame } from './builder.ts';
import { locationIn } from './script-locations.ts';

/** For a function that is known only by its file: its package, or the end of its path. */
export const moduleOf = (file: string): string | null => locationIn(file, 0, 0).module;

/** A function by its linker's name, which the profiler may or may not have demangled. */
export function symbolFrame(name: string, fields: Partial<FrameRecord>): FrameRecord {
  // An old perf takes Rust for C++, which leaves its escapes and its hash.
  const parts = /::h[\da-f]{16}$/.test(name) && !name.includes('<') ? name.split('::') : null;
  const symbol = parts ? `_ZN${parts.map((part) => part.length + part).join('')}E` : name;
  if (!isMangled(symbol)) return profileFrame(symbol, fields);
  const { full, short } = demangle(symbol);
  return profileFrame(short, { fullName: full, function: full, ...fields });
}
