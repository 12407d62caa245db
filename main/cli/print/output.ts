import { type Line, harmless, render } from './text.ts';

const BATCH_CHARACTERS = 1 << 16;

export function say(line: Line): void {
  process.stderr.write(render(line, process.stderr));
}

export function printLines(lines: Iterable<Line>): Promise<void> {
  return print(Iterator.from(lines).map((line) => render(line, process.stdout)));
}

/** Iterators, as values of the answer or of its rows, are written as arrays with one row on each line. */
export async function printJson(answer: object): Promise<void> {
  await print(jsonPieces(answer));
  await print(['\n']);
}

/** Waits for each batch to leave, so that a slow reader does not make the output pile up. */
async function print(pieces: Iterable<string>): Promise<void> {
  const write = (text: string): Promise<unknown> => new Promise((done) => process.stdout.write(text, done));
  let batch = '';
  for (const piece of pieces) {
    batch += piece;
    if (batch.length < BATCH_CHARACTERS) continue;
    await write(batch);
    batch = '';
  }
  await write(batch);
}

/** A value that is already JSON, for a row that comes very many times. */
export class JsonText {
  readonly text: string;

  constructor(value: unknown) {
    this.text = harmless(JSON.stringify(value));
  }
}

function* arrayPieces(rows: IteratorObject<unknown>): Generator<string> {
  let batch = '[';
  let separator = '\n';
  for (const row of rows) {
    batch += separator;
    separator = ',\n';
    if (row instanceof JsonText) batch += row.text;
    if (row instanceof JsonText && batch.length < BATCH_CHARACTERS) continue;
    yield batch;
    batch = '';
    if (!(row instanceof JsonText)) yield* jsonPieces(row);
  }
  yield `${batch}]`;
}

function* jsonPieces(value: unknown): Generator<string> {
  if (value instanceof Iterator) {
    yield* arrayPieces(value as IteratorObject<unknown>);
  } else if (value instanceof Object && Object.values(value).some((field) => field instanceof Iterator)) {
    let separator = '{';
    for (const [key, field] of Object.entries(value)) {
      yield `${separator}"${key}":`;
      yield* jsonPieces(field);
      separator = ',';
    }
    yield '}';
  } else {
    yield new JsonText(value).text;
  }
}
