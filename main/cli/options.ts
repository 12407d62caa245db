import { type Command, InvalidArgumentError, Option } from 'commander';
import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import type { HeapArea, TraceInfo } from '../../shared/contract.ts';
import { HEAP_AREAS } from '../../shared/contract/memory.ts';
import { type Unwinder, UNWINDERS } from '../../shared/input/ingest.ts';
import type { PathMapping } from '../../shared/source/location.ts';

/** Where to find the files that a snapshot refers to. Paths are absolute. */
export interface InputOptions {
  exe?: string;
  eventlog?: string;
  sysroot?: string;
  debugDir?: string[];
  source?: string[];
}

/** What every command that reads a trace takes. */
export interface TraceOptions extends InputOptions {
  map?: PathMapping[];
  json?: boolean;
  unwinder?: Unwinder;
  dump?: number;
}

/** What a limit of 0 stands for. */
export const ALL = Number.MAX_SAFE_INTEGER;

export function addModuleOptions(command: Command): Command {
  return command
    .option('--exe <FILE>', 'the executable that was dumped', (path: string) => resolve(path))
    .option('--sysroot <DIR>', 'look up recorded paths under this folder', parseFolder)
    .option(
      '--debug-dir <DIR>',
      'a folder of libraries or debug files (repeatable)',
      repeatable(parseFolder),
    );
}

function addLogOption(command: Command): Command {
  return command.option(
    '--eventlog <FILE>',
    'an eventlog or .hp file of the same run, as its timeline',
    (path: string) => resolve(path),
  );
}

export function addJsonOption(command: Command): Command {
  return command.option('--json', 'answer with one JSON object');
}

function addSourceOption(command: Command): Command {
  return command.option('--source <DIR>', 'a folder of source code (repeatable)', repeatable(parseFolder));
}

export function addInputOptions(command: Command): Command {
  return addSourceOption(addLogOption(addModuleOptions(command)));
}

export function addTraceOptions(command: Command): Command {
  return addAnswerOptions(
    addLogOption(addModuleOptions(command)).option(
      '--dump <N>',
      'which of several dumps in one file, from 1',
      parseOrdinal,
    ),
  );
}

/** The options that shape the answer, and not the analysis. */
export function addAnswerOptions(command: Command): Command {
  return addSourceOption(addJsonOption(command)).option(
    '--map <FROM=DIR>',
    'where a package or the start of a source path is now (repeatable)',
    repeatable(parseMapping),
  );
}

export function unwinderOption(): Option {
  return new Option('--unwinder <METHOD>', 'how to find the callers of native frames').choices(UNWINDERS);
}

export const areaOption = (description: string): Option =>
  new Option('--area <AREA>', description).choices(HEAP_AREAS);

/** The heap of a native core is malloc's. */
export const listedArea = ({ isNative }: TraceInfo, area: HeapArea): HeapArea =>
  isNative && area === 'malloc' ? 'heap' : area;

export function parseLimit(text: string): number {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError('Give a whole number, or 0 for all.');
  return Math.min(Number(text) || ALL, ALL);
}

export function parseDepth(text: string): number {
  if (!/^\d$/.test(text)) throw new InvalidArgumentError('Give a whole number from 0 to 9.');
  return Number(text);
}

function parseOrdinal(text: string): number {
  if (!/^[1-9]\d{0,8}$/.test(text)) throw new InvalidArgumentError('Give a whole number from 1.');
  return Number(text);
}

export function parsePercent(text: string): number {
  if (!/^\d*\.?\d+$/.test(text) || Number(text) > 100)
    throw new InvalidArgumentError('Give a number from 0 to 100.');
  return Number(text);
}

const NANOSECONDS: Record<string, number> = { ns: 1, us: 1e3, µs: 1e3, ms: 1e6, s: 1e9, min: 60e9 };

export function parseTime(text: string): number {
  const match = /^(\d*\.?\d+) ?(ns|us|µs|ms|s|min)?$/.exec(text);
  if (!match) throw new InvalidArgumentError('Give a time such as 2.5 (seconds), 300ms or 2min.');
  return Math.round(Number(match[1]) * NANOSECONDS[match.at(2) ?? 's']);
}

function parseFolder(path: string): string {
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory())
    throw new InvalidArgumentError('There is no such folder.');
  return resolve(path);
}

function parseMapping(text: string): PathMapping {
  const at = text.indexOf('=');
  if (at < 1) throw new InvalidArgumentError('Write it as FROM=DIR.');
  return { from: text.slice(0, at), to: parseFolder(text.slice(at + 1)) };
}

export function repeatable<Value>(
  parse: (text: string) => Value,
): (text: string, before?: Value[]) => Value[] {
  return (text, before = []) => [...before, parse(text)];
}
