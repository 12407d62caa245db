// The parts that several tables have.
import type { Category, Named, StackEnd } from '../../../shared/contract.ts';
import type { SourceLocation } from '../../../shared/source/location.ts';
import type { Ending } from '../../models/samples.ts';
import type { WaitKind } from '../../models/waits.ts';
import {
  choice,
  type Fields,
  flag,
  integer,
  nullable,
  nullish,
  onlyWithValues,
  record,
  replacedBy,
  savedAs,
  text,
} from './fields.ts';

export const code = text('code');
export const message = text('message');
/** What an importer says that a name is called in exports. An export with values keeps it, for passing on. */
export const redactedName = savedAs('sharedName', onlyWithValues(nullish(code)));

export const SOURCE_FILE = { file: code, module: nullable(code), unit: nullable(code) };

export const LOCATION: Fields<SourceLocation> = {
  ...SOURCE_FILE,
  span: nullable(code),
  line: integer(),
  column: nullable(integer()),
  endLine: integer(),
  endColumn: nullable(integer()),
};
export const location = nullable(record(LOCATION, 'location'));

export const NAMED: Fields<Named> = {
  name: code,
  fullName: code,
  category: choice<Category>({
    root: 1,
    thread: 1,
    frame: 1,
    runtime: 1,
    data: 1,
    collection: 1,
    mutable: 1,
    thunk: 1,
    function: 1,
    bytes: 1,
    global: 1,
  }),
  module: nullable(code),
  location,
  approximate: flag,
};

export const namedWith = (standIn: string): Fields<Named> => ({
  ...NAMED,
  name: replacedBy(standIn, code),
  fullName: replacedBy(standIn, code),
});

export const ENDING: Fields<Ending> = {
  end: choice<StackEnd>({
    complete: 1,
    'missing-module': 1,
    'no-rule': 1,
    unreadable: 1,
    guessed: 1,
    loop: 1,
    damaged: 1,
    truncated: 1,
    'not-recorded': 1,
  }),
  cutReason: nullable(message),
};

export const waitKind = choice<WaitKind>({
  variable: 1,
  transaction: 1,
  thunk: 1,
  delivery: 1,
  monitor: 1,
  lock: 1,
  initialization: 1,
});
