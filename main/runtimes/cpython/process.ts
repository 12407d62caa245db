// A Python process whose objects can be read.
import { InputError } from '../../../shared/input/problems.ts';
import type { Target } from '../../target/target.ts';
import { WORD } from '../../unwind/shadow/list.ts';
import { attribute } from './attributes.ts';
import { itemsOf } from './containers.ts';
import { entriesOf, valueNamed } from './dicts.ts';
import { findRuntime } from './find-runtime.ts';
import { objectLayoutOf } from './object-layouts.ts';
import { Objects } from './objects.ts';
import { readThreadStates, type ThreadStates } from './thread-states.ts';

/** Patch releases move the table of modules within an interpreter's state, but never this far. */
const MODULES_WITHIN_BYTES = 2 ** 14;

export interface PythonProcess extends ThreadStates {
  target: Target;
  /** The address of `_PyRuntime`. */
  runtime: number;
  /** It has the memory and the layout too. */
  objects: Objects;
  /** `sys.modules` of each interpreter that has one, the main one first. */
  moduleTables: number[];
  /** One of the main interpreter's modules, or 0. */
  module(name: string): number;
}

function moduleTableOf(objects: Objects, interpreter: number): number[] {
  for (let at = interpreter; at < interpreter + MODULES_WITHIN_BYTES; at += WORD) {
    const dict = objects.memory.word(at);
    if (objects.liveTypeOf(dict)?.kind !== 'dict') continue;
    const sys = valueNamed(objects, entriesOf(objects, dict), 'sys');
    if (objects.kindOf(sys) === 'module' && attribute(objects, sys, 'modules') === dict) return [dict];
  }
  return [];
}

/** Reads back what every interpreter has, through the fields on which all else rests. */
function fits({ objects, ...process }: PythonProcess): boolean {
  const sys = process.module('sys');
  const version = attribute(objects, sys, 'version_info');
  const [major, minor] = itemsOf(objects, version).map((item) => objects.integer(item));
  const spec = attribute(objects, sys, '__spec__');
  const specName =
    objects.typeOf(spec)?.name === 'ModuleSpec' && objects.text(attribute(objects, spec, 'name'));
  return major === 3n && minor === BigInt(objects.layout.minor) && specName === 'sys';
}

/** Null if the process has no interpreter. Throws an `InputError` if it has one whose objects cannot be read. */
export function readPython(target: Target): PythonProcess | null {
  const found = findRuntime(target);
  if (!found) return null;
  const { runtime, layout } = found;
  const threads = readThreadStates(target, runtime, layout);
  // A program that embeds Python may not have started it.
  if (threads.interpreters.length === 0 && threads.isWhole) return null;
  const objects = new Objects(target.memory, objectLayoutOf(target.memory, runtime, layout));
  const moduleTables = threads.interpreters.toReversed().flatMap((one) => moduleTableOf(objects, one));
  const module = (name: string): number =>
    valueNamed(objects, entriesOf(objects, moduleTables.at(0) ?? 0), name);
  objects.hasOldNumpy = objects.text(attribute(objects, module('numpy'), '__version__'), 2) === '1.';
  const process = { ...threads, target, runtime, objects, moduleTables, module };
  if (fits(process)) return process;
  throw new InputError(
    `the module \`sys\` of this ${layout.name} was not found in its usual form. The interpreter’s file may be missing, the build unusual, the dump damaged, or Python starting or ending.`,
  );
}
