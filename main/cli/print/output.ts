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

function* jsonPieces(value: unknown): Generator<string> {
  let separator = '';
  if (value instanceof Iterator) {
    yield '[';
    for (const row of value as IteratorObject<unknown>) {
      yield `${separator}\n`;
      yield* jsonPieces(row);
      separator = ',';
    }
    yield ']';
  } else if (value instanceof Object && Object.values(value).some((field) => field instanceof Iterator)) {
    yield '{';
    for (const [key, field] of Object.entries(value)) {
      yield `${separator}"${key}":`;
      yield* jsonPieces(field);
      separator = ',';
    }
    yield '}';
  } else {
    yield harmless(JSON.stringify(value));
  }
}
