// Names that a heap profile lacks, from the files that go with it: the program, and the run's .prof.
import { formatShare } from '../../../../shared/text/format.ts';
import { plainName } from '../../../../shared/text/names.ts';
import { InputError, type Problem } from '../../../../shared/input/problems.ts';
import { Elf } from '../../../debuginfo/elf.ts';
import { SymbolTable } from '../../../debuginfo/symbols.ts';
import { parseHaskellSymbol } from '../../../debuginfo/z-encoding.ts';
import { firstUsable, marksOf, withFile } from '../../../io/side-files.ts';
import type { BandName } from '../../../models/timeline.ts';
import { sourceName } from '../../../runtimes/ghc/code-names.ts';
import type { Input } from '../../format.ts';
import { type BreakdownLetter, closureTypeBand, closureTypeNamed, constructorBand } from './bands.ts';
import { MAIN, nameCostCentre } from './code.ts';
import { readRetainerSets, type RetainerSet } from './retainer-sets.ts';

/** A band's address is that of its info table, which ends where the symbol is: in a profiled build it is longer. */
const TABLE_BYTES = [16, 32];
/** Local closures have no symbols, but the runtime's and the libraries' always make up a good part of the bands. */
const MIN_SHARE_WITH_SYMBOLS = 1 / 4;
const MIN_SHARE_TO_MENTION = 0.05;

const profPath = ({ request }: Input): string =>
  `${request.file.replace(/\.(?:gz|zst|xz|lz4)$/, '').replace(/\.(?:hp|eventlog)$/, '')}.prof`;

export const sideFileMarks = (input: Input): string[] =>
  marksOf([profPath(input), ...(input.exe ? [input.exe] : [])]);

function symbolBand(id: string, symbol: string): BandName {
  const haskell = parseHaskellSymbol(symbol);
  if (!haskell) {
    const name = symbol.replace(/^stg_|_info$/g, '');
    const type = closureTypeNamed(name);
    return type ? closureTypeBand(id, type) : { ...plainName(name, 'runtime'), id, detail: null };
  }
  const { unit, module, name } = haskell;
  if (symbol.endsWith('_con_info')) return constructorBand(id, `${unit}:${module}.${name}`);
  return { ...plainName(`${module}.${name}`, 'function'), name: sourceName(name), module, id, detail: null };
}

const isUnnamed = ({ id, name }: BandName): boolean => id === name;

/** Null if the program is not the one that ran, or was loaded at another address than it states. */
function withSymbols(bands: BandName[], exe: string): BandName[] | null {
  return withFile(exe, (file) => {
    const symbols = new SymbolTable(new Elf(file));
    const symbolAt = (address: number): string | null => {
      const { below } = symbols.around(address);
      return below?.address === address && below.name.endsWith('_info') ? below.name : null;
    };
    const [found] = TABLE_BYTES.map((bytes) =>
      bands.map((band) => (isUnnamed(band) ? symbolAt(Number(band.id) + bytes) : null)),
    ).sort((a, b) => b.filter(Boolean).length - a.filter(Boolean).length);
    if (found.filter(Boolean).length < bands.filter(isUnnamed).length * MIN_SHARE_WITH_SYMBOLS) return null;
    return bands.map((band, at) => (found[at] ? symbolBand(band.id, found[at]) : band));
  });
}

function nameInfoTables(input: Input, bands: BandName[], weights: number[]): NamedBands {
  if (input.exe) {
    let named;
    try {
      named = withSymbols(bands, input.exe);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      throw new InputError(
        `${input.request.exe} cannot be the executable: ${error.message}`,
        'locate-executable',
      );
    }
    const message =
      'The executable’s symbols do not fit the heap profile, so they were not used. ' +
      'It must be the build that ran, unstripped and not position-independent.';
    return { bands: named ?? bands, warnings: named ? [] : [{ message, remedy: 'locate-executable' }] };
  }
  const total = weights.reduce((sum, weight) => sum + weight, 0);
  const unnamed = bands.reduce((sum, band, at) => sum + (isUnnamed(band) ? weights[at] : 0), 0);
  if (unnamed <= total * MIN_SHARE_TO_MENTION) return { bands, warnings: [] };
  const message =
    `${formatShare(unnamed, total)} of the heap profile is in bands that have only an address. Names and lines come ` +
    'from the eventlog of code built with -finfo-table-map; the executable can name constructors and library functions.';
  return { bands, warnings: [{ message, remedy: 'locate-executable' }] };
}

/** A .prof may be left from another run, so a set must agree with what the band's own name says of it. */
function withRetainers(band: BandName, sets: Map<number, RetainerSet>): BandName {
  const [, number, short = ''] = /^\((\d+)\)(.*?)(?:\.\.\.)?$/.exec(band.id) ?? [];
  const stacks = sets.get(Number(number))?.map((stack) => (stack.length > 0 ? stack : [MAIN]));
  if (
    !stacks
      ?.map(([{ label }]) => label)
      .join()
      .startsWith(short)
  )
    return band;
  const names = stacks.map((stack) => stack.map(nameCostCentre));
  return {
    ...band,
    name: `${names.map(([{ name }]) => name).join(', ')} (${number})`,
    fullName: names.map((stack) => stack.map(({ fullName }) => fullName).join('/')).join(', '),
  };
}

interface NamedBands {
  bands: BandName[];
  warnings: Problem[];
}

/** `weights` say how much of the profile each band is. */
export function withSideNames(
  input: Input,
  letter: BreakdownLetter,
  bands: BandName[],
  weights: number[],
): NamedBands {
  if (letter === 'i') return nameInfoTables(input, bands, weights);
  const sets =
    letter === 'r' ? firstUsable([profPath(input)], (path) => withFile(path, readRetainerSets)) : null;
  return { bands: sets ? bands.map((band) => withRetainers(band, sets)) : bands, warnings: [] };
}
