// Reads what is needed of a profile's JSON. Markers, which can be most of it, are passed over.
import { withinLimit } from '../../../shared/input/limits.ts';
import { type ByteSource, readRange } from '../../io/input-file.ts';
import { damaged, type Scanner } from '../../io/json-scanner.ts';
import { type Fields, fieldsOf, listOf, numberOf, scanDocument, textOf } from '../common/profile/json.ts';

/** One process of Gecko's own format, or the whole of a processed profile. */
export interface Process {
  meta: Fields;
  libs: unknown[];
  shared: Fields;
  threads: Fields[];
}

const MAX_DEPTH = 8;
const MAX_TEXT_BYTES = 2 ** 28;
const UNREAD = /^(markers|markerSchema|jsTracer|traced\w+|content|favicon|extensions|visualMetrics)$/;

/** Tables are read a part at a time, since one can be longer than any string. */
function readValue(scanner: Scanner, depth = 0): unknown {
  const opening = scanner.preview(1);
  if (opening === '[') {
    const list: unknown[] = [];
    scanner.elements((item) => withinLimit(list.push(item), 'items in one JSON value'));
    return list;
  }
  if (opening !== '{' || depth === MAX_DEPTH) return scanner.smallValue();
  const fields = Object.create(null) as Fields;
  for (const key of scanner.keys()) {
    if (UNREAD.test(textOf(key))) scanner.skipValue();
    else fields[textOf(key)] = readValue(scanner, depth + 1);
  }
  return fields;
}

/** Old versions of Firefox put some of their JSON into strings. */
function unquoted(value: unknown): unknown {
  try {
    return typeof value === 'string' ? JSON.parse(value) : value;
  } catch {
    throw damaged('a part of it is not JSON');
  }
}

const processOf = ({ meta, libs, shared, threads }: Fields): Process => ({
  meta: fieldsOf(meta),
  libs: listOf(unquoted(libs)),
  shared: fieldsOf(shared),
  threads: listOf(threads).map(fieldsOf),
});

/** A file that is cut short gives the threads that are whole, and a warning. */
export function readProcesses(file: ByteSource): { processes: Process[]; warning: string | null } {
  const processes: Process[] = [];

  function readQuotedProcess(scanner: Scanner): void {
    const from = scanner.offset;
    scanner.skipValue();
    if (scanner.offset - from > MAX_TEXT_BYTES) throw damaged('one of its processes is too long');
    const text = readRange(file, from, scanner.offset - from).toString();
    processes.push(processOf(fieldsOf(unquoted(unquoted(text)))));
  }

  function readProcess(scanner: Scanner, depth: number): void {
    if (depth === MAX_DEPTH) throw damaged('its processes are nested too deeply');
    const process = processOf({});
    processes.push(process);
    const readEach = (readOne: () => unknown): void => {
      for (const items = scanner.items(); !items.next().done;)
        if (scanner.preview(1) === '"') readQuotedProcess(scanner);
        else readOne();
    };
    for (const key of scanner.keys()) {
      if (key === 'threads') readEach(() => process.threads.push(fieldsOf(readValue(scanner))));
      else if (key === 'processes') readEach(() => readProcess(scanner, depth + 1));
      else if (key === 'meta' || key === 'shared') process[key] = fieldsOf(readValue(scanner));
      else if (key === 'libs') process.libs = listOf(unquoted(readValue(scanner)));
      // The Performance panel of old versions saved the profile inside a file of its own.
      else if (key === 'profile') readProcess(scanner, depth + 1);
      else scanner.skipValue();
    }
  }

  const warning = scanDocument(file, (scanner) => readProcess(scanner, 0));
  return { processes: processes.filter(({ threads }) => threads.length > 0), warning };
}

/** Gecko's tables are rows with a schema, and processed ones are columns. One that is missing is empty. */
export function columnOf(table: unknown, name: string): unknown[] {
  const { schema, data, [name]: column } = fieldsOf(table);
  const at = numberOf(fieldsOf(schema)[name]);
  return at >= 0 ? listOf(data).map((row) => listOf(row)[at]) : listOf(column);
}
