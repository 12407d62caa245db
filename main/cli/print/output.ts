import { type Line, escapeControls, render } from './text.ts';

const BATCH_BYTES = 1 << 18;
/** What one UTF-16 unit can take in UTF-8. */
const MAX_CHARACTER_BYTES = 3;

export const jsonText = (value: unknown): string => escapeControls(JSON.stringify(value));

export function say(line: Line): void {
  process.stderr.write(render(line, process.stderr));
}

export function printLines(lines: Iterable<Line>): Promise<void> {
  return print(Iterator.from(lines).map((line) => render(line, process.stdout)));
}

export const printText = (pieces: Iterable<string>): Promise<void> => print(pieces);

export async function printBytes(blocks: Iterable<Uint8Array>): Promise<void> {
  for (const block of blocks) await write(block);
}

/** Iterators, as values of the answer or of its rows, are written as arrays with one row on each line. */
export async function printJson(answer: object): Promise<void> {
  await print(jsonPieces(answer));
  await print(['\n']);
}

/** An array whose rows are already encoded, for rows that come very many times. */
export class JsonRows {
  readonly length: number;
  readonly rowAt: (index: number) => Uint8Array;

  constructor(length: number, rowAt: (index: number) => Uint8Array) {
    this.length = length;
    this.rowAt = rowAt;
  }

  /** With the comma before it. */
  static encode(row: unknown): Uint8Array {
    return Buffer.from(`,\n${jsonText(row)}`);
  }
}

type Piece = string | JsonRows;

/** Stops a command whose output takes no more. The stream's own error event has the cause. */
export class OutputEnded extends Error {}

function write(data: string | Uint8Array): Promise<void> {
  return new Promise((resolve, reject) =>
    process.stdout.write(data, (error) => (error ? reject(new OutputEnded()) : resolve())),
  );
}

/** Waits for each batch to leave, so that a slow reader does not make the output pile up. */
async function print(pieces: Iterable<Piece>): Promise<void> {
  const batch = Buffer.allocUnsafeSlow(BATCH_BYTES);
  let length = 0;
  /** Sends the batch, and then a piece that did not fit in it. */
  const flush = async (overflow: string | Uint8Array): Promise<void> => {
    await write(batch.subarray(0, length));
    await write(overflow);
    length = 0;
  };
  /** Gives the first row that does not fit. */
  const addRows = ({ length: count, rowAt }: JsonRows, first: number): number => {
    for (let index = first; index < count; index++) {
      const row = rowAt(index);
      if (length + row.length > BATCH_BYTES) return index;
      batch.set(row, length);
      length += row.length;
    }
    return count;
  };
  const add = (piece: string): boolean => {
    const fits = length + piece.length * MAX_CHARACTER_BYTES <= BATCH_BYTES;
    if (fits) length += batch.write(piece, length);
    return fits;
  };
  for (const piece of pieces) {
    if (typeof piece === 'string') {
      if (!add(piece)) await flush(piece);
      continue;
    }
    for (let next = addRows(piece, 1); next < piece.length; next = addRows(piece, next + 1))
      await flush(piece.rowAt(next));
  }
  await flush('');
}

const isStreamed = (value: unknown): boolean => value instanceof Iterator || value instanceof JsonRows;

function* jsonPieces(value: unknown): Generator<Piece> {
  if (value instanceof JsonRows) {
    // The first row goes without its comma, and `print` adds the others.
    yield* value.length === 0 ? ['[]'] : [`[${Buffer.from(value.rowAt(0)).toString('utf8', 1)}`, value, ']'];
  } else if (value instanceof Iterator) {
    let separator = '\n';
    yield '[';
    for (const row of value as IteratorObject<unknown>) {
      yield separator;
      yield* jsonPieces(row);
      separator = ',\n';
    }
    yield ']';
  } else if (value instanceof Object && Object.values(value).some(isStreamed)) {
    let separator = '{';
    for (const [key, field] of Object.entries(value)) {
      yield `${separator}"${key}":`;
      yield* jsonPieces(field);
      separator = ',';
    }
    yield '}';
  } else {
    yield jsonText(value);
  }
}
