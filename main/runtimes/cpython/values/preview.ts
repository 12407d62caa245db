// Renders values much as `repr` would, but runs no code.
import { formatCount, plural } from '../../../../shared/text/format.ts';
import { quoted } from '../../../../shared/text/quoting.ts';
import { MAX_CHARACTERS, showBytes } from '../../previews.ts';
import { attribute, attributesOf } from '../attributes.ts';
import { itemsOf } from '../containers.ts';
import { entriesOf } from '../dicts.ts';
import { FUTURE_TYPE, futureField, futureState, TASK_TYPE, taskName } from '../futures.ts';
import { describeArray } from '../heap/numpy.ts';
import type { Objects } from '../objects.ts';
import { inherits, type PyType } from '../types.ts';
import { showCall } from './calls.ts';
import { showTime } from './times.ts';

const MAX_DEPTH = 2;
const MAX_PARTS = 6;
/** No further part is added to a rendering of this length. */
const ENOUGH_CHARACTERS = 100;
const BRACKETS: Partial<Record<string, string>> = { tuple: '()', list: '[]', set: '{}', dict: '{}' };

/** As `len` gives it. Null for what is no container. */
export function lengthOf(objects: Objects, object: number): number | null {
  const kind = objects.kindOf(object);
  if (kind === 'set') return objects.memory.word(object + objects.layout.set.used);
  return kind === 'tuple' || kind === 'list' || kind === 'dict' || kind === 'deque'
    ? objects.length(object)
    : null;
}

function someOf(parts: Iterable<string>): string {
  const shown: string[] = [];
  for (const part of parts) {
    if (shown.length === MAX_PARTS || shown.join().length > ENOUGH_CHARACTERS)
      return `${shown.join(', ')}, …`;
    shown.push(part);
  }
  return shown.join(', ');
}

function* pairsOf(objects: Objects, dict: number, depth: number): Generator<string> {
  const entries = entriesOf(objects, dict);
  for (let at = 0; at < entries.count; at++)
    if (entries.value(at) !== 0)
      yield `${show(objects, entries.key(at), depth)}: ${show(objects, entries.value(at), depth)}`;
}

function showContainer(
  objects: Objects,
  object: number,
  type: PyType,
  length: number,
  depth: number,
): string {
  const [open, close] = BRACKETS[type.kind] ?? '';
  const isShort = open && length <= MAX_PARTS && depth < MAX_DEPTH && (length > 0 || type.kind !== 'set');
  // An `OrderedDict` keeps its order apart from its table.
  if (!isShort || inherits(type, 'collections.OrderedDict')) return `${type.name} of ${formatCount(length)}`;
  const parts = someOf(
    type.kind === 'dict'
      ? pairsOf(objects, object, depth + 1)
      : itemsOf(objects, object).map((item) => show(objects, item, depth + 1)),
  );
  if (type.name === type.kind)
    return `${open}${parts}${type.kind === 'tuple' && length === 1 ? ',' : ''}${close}`;
  return type.kind === 'tuple' ? `${type.name}(${parts})` : `${type.name}(${open}${parts}${close})`;
}

function showScalar(objects: Objects, object: number, type: PyType): string | null {
  const [text, bytes, float] = [
    objects.text(object, MAX_CHARACTERS),
    objects.bytes(object),
    objects.float(object),
  ];
  if (text !== null) {
    const length = objects.length(object);
    return quoted(text) + (length > MAX_CHARACTERS ? `… (${plural(length, 'character')})` : '');
  }
  if (bytes)
    return showBytes(
      objects.memory.bytes(bytes.start, Math.min(bytes.length, MAX_CHARACTERS)),
      bytes.length,
    ).replace(/^"/, 'b"');
  if (float !== null) return Object.is(float, -0) ? '-0.0' : String(float).replace(/^-?\d+$/, '$&.0');
  if (type.kind !== 'int') return null;
  const integer = objects.integer(object);
  if (type.fullName === 'bool') return integer ? 'True' : 'False';
  return integer === null ? 'int of thousands of digits' : String(integer);
}

/** The standard library's types that people know by their text. */
function showKnown(objects: Objects, object: number, type: PyType): string | null {
  const own = (name: string): number => attribute(objects, object, name);
  if (type.fullName === 'NoneType') return 'None';
  if (inherits(type, 'enum.Enum')) return `${type.name}.${objects.text(own('_name_')) ?? '?'}`;
  if (type.kind === 'type') return `class ${objects.types.at(object)?.fullName ?? '?'}`;
  if (type.kind === 'module') return `module ${objects.text(own('__name__')) ?? '?'}`;
  const uuid = type.fullName === 'uuid.UUID' ? objects.integer(own('int')) : null;
  if (uuid !== null)
    return uuid
      .toString(16)
      .padStart(32, '0')
      .replace(/^(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
  if (type.kind === 'ndarray') return `${type.name}(${describeArray(objects, object)})`;
  return showCall(objects, object, type) ?? showTime(objects, object, type);
}

/** What goes between the brackets after the name of its class. */
function* partsOf(objects: Objects, object: number, type: PyType, depth: number): Generator<string> {
  if (inherits(type, FUTURE_TYPE)) {
    if (inherits(type, TASK_TYPE)) yield quoted(taskName(objects, object).slice(0, MAX_CHARACTERS));
    yield futureState(objects, object);
    const exception = futureField(objects, object, '_exception');
    if (exception !== 0) yield `exception=${show(objects, exception, depth)}`;
    return;
  }
  const values = inherits(type, 'BaseException')
    ? objects.memory.word(object + objects.layout.exceptionArguments)
    : 0;
  if (objects.kindOf(values) === 'tuple' && objects.length(values) > 0)
    yield* itemsOf(objects, values).map((value) => show(objects, value, depth));
  else
    for (const [name, value] of attributesOf(objects, object)) yield `${name}=${show(objects, value, depth)}`;
}

function show(objects: Objects, object: number, depth: number): string {
  const type = objects.typeOf(object);
  if (!type) return 'unreadable';
  const simple = showKnown(objects, object, type) ?? showScalar(objects, object, type);
  if (simple !== null) return simple;
  const length = lengthOf(objects, object);
  if (length !== null) return showContainer(objects, object, type, length, depth);
  if (type.kind === 'cell' && depth < MAX_DEPTH)
    return `cell(${show(objects, objects.memory.word(object + objects.layout.header), depth + 1)})`;
  if (type.kind !== 'other' || depth >= MAX_DEPTH) return type.name;
  const parts = someOf(partsOf(objects, object, type, depth + 1));
  return parts ? `${type.name}(${parts})` : type.name;
}

/** Null where it would only repeat the name of the type. */
export function previewOf(objects: Objects, object: number): string | null {
  const type = objects.typeOf(object);
  const text = type && show(objects, object, 0);
  return text === type?.name ? null : text;
}
