import { type Command, InvalidArgumentError } from 'commander';
import { formatBytes, plural } from '../../../shared/text/format.ts';
import type { LibraryContents, LibraryEntry } from '../../../shared/desktop/library.ts';
import { clearLibrary, libraryContents, setMaxLibraryBytes } from '../../store/library-contents.ts';
import { bytesColumn } from '../print/cells.ts';
import { printJson, printLines } from '../print/output.ts';
import { type Column, table } from '../print/table.ts';
import { type Line, bold, dim } from '../print/text.ts';

interface Options {
  clear?: boolean;
  maxSize?: number;
  json?: boolean;
}

const PREFIXES = ['', 'k', 'm', 'g', 't'];

function parseSize(text: string): number {
  const [, number, prefix] = /^(\d{1,12}(?:\.\d+)?) ?([kmgt]?)b$/.exec(text.toLowerCase()) ?? [];
  const bytes = text === '0' ? 0 : Math.round(Number(number) * 1000 ** PREFIXES.indexOf(prefix));
  if (!Number.isSafeInteger(bytes)) throw new InvalidArgumentError('Give a size such as 500MB or 50GB.');
  return bytes;
}

const COLUMNS: Column<LibraryEntry>[] = [
  bytesColumn('Size', ({ bytes }) => bytes),
  { title: 'Last used', cell: ({ usedMs, inUse }) => [inUse ? 'in use' : new Date(usedMs).toDateString()] },
  { title: 'File', cell: ({ file }) => [file ?? dim('unfinished')] },
];

function* describe({ folder, bytes, maxBytes, entries }: LibraryContents): Generator<Line> {
  const size = `${formatBytes(bytes)} of ${formatBytes(maxBytes)}`;
  yield [bold(folder), dim(` · ${plural(entries.length, 'input')} · ${size}`)];
  if (entries.length > 0) yield [];
  yield* table(COLUMNS, entries);
}

export function addLibraryCommand(program: Command): void {
  program
    .command('library')
    .description('the stored analyses and unpacked copies, and the room that they take')
    .option('--clear', 'remove those that are not in use; notes are kept')
    .option('--max-size <SIZE>', 'from now on keep at most this much, such as 50GB', parseSize)
    .option('--json', 'answer with one JSON object')
    .action(async ({ clear, maxSize, json }: Options) => {
      const freed = (clear ? clearLibrary() : 0) + (maxSize === undefined ? 0 : setMaxLibraryBytes(maxSize));
      const contents = libraryContents();
      if (json) {
        const entries = contents.entries.map(({ usedMs, ...entry }) => ({
          ...entry,
          used: new Date(usedMs).toISOString(),
        }));
        return await printJson({ ...contents, entries, freed, warnings: [] });
      }
      if (clear || freed > 0) await printLines([[`Freed ${formatBytes(freed)}. Notes are kept.`]]);
      await printLines(describe(contents));
    });
}
