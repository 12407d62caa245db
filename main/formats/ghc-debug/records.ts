import { plural } from '../../../shared/text/format.ts';
import { InputError } from '../../../shared/input/problems.ts';
import type { ByteSource } from '../../io/input-file.ts';
import { COMMANDS, type Reading, Records } from './commands.ts';
import { Cursor } from './cursor.ts';

const HEADER_BYTES = 12;
const COMMAND_BYTES = 4;
/** Leaves room for later layouts and commands, so that they can be refused by name. */
const MAX_SMALL_NUMBER = 63;
/** The most that a Map holds. */
const MAX_RECORDS = 2 ** 24;
/** In 0.6, in 0.3 to 0.5, and in 0.2. */
const VERSION_BYTES = [10, 8, 4];
const SUPPORTED = 'Stillframe reads the layouts of ghc-debug 0.3 to 0.6.';

/** There is no magic number, but the first 20 bytes are five small numbers that must agree. */
export function isSnapshot(head: Buffer): boolean {
  if (head.length < HEADER_BYTES + 8) return false;
  const [layout, countHigh, count, requestBytes, number] = [0, 4, 8, 12, 16].map((at) =>
    head.readUInt32BE(at),
  );
  if (layout > MAX_SMALL_NUMBER || countHigh !== 0 || count === 0) return false;
  return COMMANDS.get(number)?.argumentBytes === requestBytes - COMMAND_BYTES;
}

function readAll(reading: Reading): void {
  const { cursor, file } = reading;
  const layout = cursor.u32();
  if (layout !== 0) throw new InputError(`it is a ghc-debug snapshot of format ${layout}. ${SUPPORTED}`);
  const count = cursor.u64();
  if (count > MAX_RECORDS)
    throw new InputError(
      `the snapshot claims more than ${plural(MAX_RECORDS, 'record')}, which is the limit.`,
    );
  for (let index = 0; index < count; index++) {
    const argumentBytes = cursor.u32() - COMMAND_BYTES;
    const number = cursor.u32();
    const command = COMMANDS.get(number);
    if (command?.argumentBytes === argumentBytes) command.read(reading);
    else if (
      number > 0 &&
      number <= MAX_SMALL_NUMBER &&
      argumentBytes >= 0 &&
      argumentBytes <= MAX_SMALL_NUMBER
    ) {
      const what = command ? `an unknown form of command ${number}` : `the unknown command ${number}`;
      throw new InputError(`the snapshot uses ${what}, so it is damaged or of a newer layout. ${SUPPORTED}`);
    } else
      throw cursor.damaged('no known record starts there (a layout after ghc-debug 0.6 may look like this)');
  }
  if (cursor.position < file.size) throw cursor.damaged('there is more after its last record');
}

/** The file does not name its layout, so this keeps the one that ends exactly where the file does. */
export function readRecords(file: ByteSource): Records {
  const failures: { error: InputError; position: number }[] = [];
  for (const versionBytes of VERSION_BYTES) {
    const reading = { file, cursor: new Cursor(file), records: new Records(), versionBytes };
    try {
      readAll(reading);
    } catch (error) {
      if (!(error instanceof InputError) || !reading.records.version) throw error;
      failures.push({ error, position: reading.cursor.position });
      continue;
    }
    if (versionBytes > 4 && reading.records.version) return reading.records;
    throw new InputError(`the snapshot has the layout of ghc-debug 0.2 or older. ${SUPPORTED}`);
  }
  // The right layout gets furthest.
  throw failures.sort((a, b) => b.position - a.position)[0].error;
}
