// Finds `_PyRuntime`, from which all of an interpreter's state is reached.
import { InputError } from '../../../shared/input/problems.ts';
import type { Target } from '../../target/target.ts';
import { type Layout, layoutOf, SUPPORTED, TABLE_COOKIE } from './layouts.ts';

const ALIGNMENT = 8;

/** From 3.13 `_PyRuntime` starts with a cookie and the version, so it is found in the data of a missing file too. */
function byCookie({ images, writable, memory }: Target): { runtime: number; layout: Layout } | null {
  for (const image of images.filter(({ module, name }) => !module && /python/i.test(name))) {
    for (const { start, end } of writable.filter(
      (range) => range.start < image.end && range.end > image.start,
    )) {
      const data = memory.bytes(start, Math.min(end, image.end) - start);
      for (let at = data.indexOf(TABLE_COOKIE); at >= 0; at = data.indexOf(TABLE_COOKIE, at + 1)) {
        const version = memory.word(start + at + TABLE_COOKIE.length);
        if (at % ALIGNMENT === 0 && Math.floor(version / 2 ** 24) === 3)
          return { runtime: start + at, layout: layoutOf(memory, start + at, version) };
      }
    }
  }
  return null;
}

/** The interpreter is in the executable or in libpython. */
export function findRuntime(target: Target): { runtime: number; layout: Layout } | null {
  const { modules, memory } = target;
  // An executable's copy of a library's variable is the one in use.
  const candidates = modules
    .filter(({ name, record }) => record.isExecutable || /python/i.test(name))
    .sort((a, b) => Number(b.record.isExecutable) - Number(a.record.isExecutable));
  const interpreter = candidates.find((module) => module.addressOf('Py_GetVersion') !== null);
  if (!interpreter) return byCookie(target);
  const [runtime, version] = ['_PyRuntime', 'Py_Version'].map((symbol) =>
    candidates.flatMap((module) => module.addressOf(symbol) ?? []).at(0),
  );
  if (runtime === undefined || version === undefined)
    throw new InputError(`${interpreter.name} is older than Python 3.11. ${SUPPORTED}`);
  return { runtime, layout: layoutOf(memory, runtime, memory.u32(version)) };
}
