// The frames of a thread, from either of the two formats.
import { baseName } from '../../../shared/text/format.ts';
import { byStart, rangeAt } from '../../target/module.ts';
import { type Fields, fieldsOf, listOf, numberOf, textOf } from '../common/profile/json.ts';
import { columnOf, type Process } from './document.ts';

export interface Library {
  name: string;
  path: string;
  /** Breakpad's form of its ID, which samply's side files go by. */
  debugId: string;
  codeId: string;
}

export interface ProfileFrame {
  name: string;
  /** `label` is a note that Gecko's code pushes, such as `Reflow https://example.org/`. */
  kind: 'script' | 'native' | 'label';
  module?: string;
  file?: string;
  /** Where a script's function starts. */
  start?: [line: number, column: number];
  line?: number;
  inlined?: boolean;
  /** Of a frame that has no name yet. The offset is from its library's first segment. */
  address?: { library: Library; offset: number };
}

const ADDRESS = /^0x[\da-f]+$/i;
/** `name (in libxul.so) + 12`, and `name (https://example.org/app.js:12:7)[3]` with or without the name. */
const NATIVE = /^(.*) \(in ([^)]*)\)(?: \+ \d+| \(.*:.*\))?$/;
const PLACE = /:(\d+)(?::(\d+))?(\)?)(?:\[\d+\])?$/;
/** Symbol servers name a file by its repository or its crate. */
const IN_REPOSITORY = /^(?:hg|git|s3):[^:]*:([^:]+):|^cargo:[^:]*:([^:]+):(.+)/;

function libraryOf(value: unknown): Library {
  const { name, path, pdbName, debugName, breakpadId, codeId } = fieldsOf(value);
  const file = textOf(path) || textOf(name) || textOf(debugName ?? pdbName);
  return {
    name: baseName(textOf(name) || file),
    path: file,
    debugId: textOf(breakpadId),
    codeId: textOf(codeId),
  };
}

function scriptFrame(text: string): ProfileFrame | null {
  const place = PLACE.exec(text);
  const opening = place?.[3] ? text.lastIndexOf(' (', place.index) : -1;
  if (!place || (place[3] && opening < 0)) return null;
  // A loader's own address comes before that of what it loaded.
  const file =
    text
      .slice(opening < 0 ? 0 : opening + 2, place.index)
      .split(' -> ')
      .at(-1) ?? '';
  // A label can end in a port.
  if (opening < 0 && file.includes(' ')) return null;
  const name = opening > 0 ? text.slice(0, opening) : `(root scope) ${file}`;
  return { name, kind: 'script', file, start: [Number(place[1]), numberOf(place[2], 0)] };
}

/** Gecko spells a whole frame as one text. */
function geckoFrames({ libs }: Process, { frameTable, stringTable }: Fields): ProfileFrame[] {
  const mappings = libs
    .map(fieldsOf)
    .map((lib) => ({
      start: numberOf(lib.start, 0),
      end: numberOf(lib.end, 0),
      offset: numberOf(lib.offset, 0),
      library: libraryOf(lib),
    }))
    .sort(byStart);
  const lines = columnOf(frameTable, 'line');
  return columnOf(frameTable, 'location').map((location, frame): ProfileFrame => {
    const name = textOf(listOf(stringTable)[numberOf(location)]);
    if (ADDRESS.test(name)) {
      const { library, start = 0, offset = 0 } = rangeAt(mappings, Number(name)) ?? {};
      return { name, kind: 'native', address: library && { library, offset: Number(name) - start + offset } };
    }
    const native = NATIVE.exec(name);
    if (native) return { name: native[1], kind: 'native', module: native[2] };
    const script = scriptFrame(name);
    return script ? { ...script, line: numberOf(lines[frame], 0) } : { name, kind: 'label' };
  });
}

function pathOf(file: string): string {
  const found = IN_REPOSITORY.exec(file);
  return found ? (found.at(1) ?? `${found[2]}/${found[3]}`) : file;
}

/** Over its versions, the processed format has moved tables from the threads to `shared`, and columns between tables. */
function processedFrames({ libs, shared }: Process, thread: Fields): ProfileFrame[] {
  const tables = { ...shared, ...thread };
  const cells = (table: string, name: string): ((row: unknown) => unknown) => {
    const column = columnOf(tables[table], name);
    return (row) => column[numberOf(row)];
  };
  const of = <Name extends string>(
    table: string,
    ...names: Name[]
  ): Record<Name, (row: unknown) => unknown> =>
    Object.fromEntries(names.map((name) => [name, cells(table, name)])) as never;
  const text = (index: unknown): string => textOf(listOf(tables.stringArray)[numberOf(index)]);
  const frames = of('frameTable', 'address', 'line', 'inlineDepth', 'lib', 'originalLocation');
  const functions = of(
    'funcTable',
    'name',
    'isJS',
    'resource',
    'fileName',
    'source',
    'lineNumber',
    'columnNumber',
    'originalLocation',
  );
  const originals = of('sourceLocationTable', 'source', 'line', 'column');
  const [resourceLibrary, sourceName] = [cells('resourceTable', 'lib'), cells('sources', 'filename')];
  const libraries = listOf(thread.libs ?? libs).map(libraryOf);

  return columnOf(tables.frameTable, 'func').map((func, frame): ProfileFrame => {
    const name = text(functions.name(func));
    const library = libraries[numberOf(frames.lib(frame) ?? resourceLibrary(functions.resource(func)))] as
      Library | undefined;
    const offset = numberOf(frames.address(frame), -1);
    if (library && offset >= 0 && ADDRESS.test(name))
      return { name, kind: 'native', address: { library, offset } };
    // These are set where Firefox Profiler has applied a source map.
    const [original, running] = [functions.originalLocation(func), frames.originalLocation(frame)];
    const isMapped = originals.line(original) !== undefined;
    const source = isMapped ? originals.source(original) : functions.source(func);
    const start = isMapped
      ? [originals.line(original), originals.column(original)]
      : [functions.lineNumber(func), functions.columnNumber(func)];
    const line = isMapped
      ? originals.source(running) === source && originals.line(running)
      : frames.line(frame);
    const file = pathOf(text(functions.fileName(func) ?? sourceName(source)));
    const isNative = library !== undefined || file !== '' || ADDRESS.test(name);
    return {
      name,
      kind: functions.isJS(func) ? 'script' : isNative ? 'native' : 'label',
      module: library?.name,
      file,
      start: [numberOf(start[0], 0), numberOf(start[1], 0)],
      line: numberOf(line, 0),
      inlined: numberOf(frames.inlineDepth(frame)) > 0,
    };
  });
}

export const isGeckoThread = ({ frameTable }: Fields): boolean => fieldsOf(frameTable).schema !== undefined;

export const framesOf = (process: Process, thread: Fields): ProfileFrame[] =>
  isGeckoThread(thread) ? geckoFrames(process, thread) : processedFrames(process, thread);
