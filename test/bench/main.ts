// `npm run bench [-- CASE...]`: runs the files in cases/ and prints one Markdown table.
import { readdirSync } from 'node:fs';
import { cpus, totalmem } from 'node:os';
import { basename, join } from 'node:path';
import { formatBytes } from '../../shared/format.ts';
import { RUNS, type Row } from './harness.ts';

function cells({ input, measure, result, ratio, of, target }: Row): string[] {
  const verdict = target === undefined ? '' : `≤ ${target}×: ${ratio! <= target ? 'met' : '**missed**'}`;
  return [input, measure, result, ratio === undefined ? '' : `${ratio.toPrecision(3)}× ${of}`, verdict];
}

const printRow = (texts: string[]) => console.log(`| ${texts.join(' | ')} |`);

const known = readdirSync(join(import.meta.dirname, 'cases')).map((file) => basename(file, '.ts'));
const chosen = process.argv.length > 2 ? process.argv.slice(2) : known;
if (!chosen.every((name) => known.includes(name))) {
  console.error(`The cases are: ${known.join(', ')}`);
  process.exit(2);
}

const rows: Row[] = [];
for (const name of chosen) rows.push(...(await (await import(`./cases/${name}.ts`)).default()));

console.log(
  `Medians of ${RUNS}, on ${cpus().length} cores of ${cpus()[0].model} with ${formatBytes(totalmem())}, Node ${process.versions.node}.\n`,
);
const heading = ['Input', 'Measure', 'Result', 'Ratio', 'Target'];
[heading, heading.map(() => '---'), ...rows.map(cells)].forEach(printRow);
