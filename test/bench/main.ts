// `npm run bench [-- [--headline] [--input PATTERN] [CASE...]]`: runs the files in cases/ and prints one Markdown table as it goes.
import { readdirSync } from 'node:fs';
import { cpus, totalmem } from 'node:os';
import { basename, join } from 'node:path';
import { parseArgs } from 'node:util';
import { formatBytes } from '../../shared/text/format.ts';
import { clearScratch, RUNS, type Trial } from './harness.ts';
import { cellsOf, HEADING } from './rows.ts';

const { values, positionals } = parseArgs({
  options: { headline: { type: 'boolean' }, input: { type: 'string', default: '' } },
  allowPositionals: true,
});
const known = readdirSync(join(import.meta.dirname, 'cases')).map((file) => basename(file, '.ts'));
if (!positionals.every((name) => known.includes(name))) {
  console.error(`The cases are: ${known.join(', ')}`);
  process.exit(2);
}

// Node reads these certificates as it starts, which would flatter every ratio to a bare Node.
delete process.env.NODE_EXTRA_CA_CERTS;

// Playwright would only close its window, and the scratch files go with an orderly exit.
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(1));

const isChosen = ({ input, isHeadline }: Trial) =>
  new RegExp(values.input).test(input) && (isHeadline || !values.headline);

const printRow = (texts: string[]) => console.log(`| ${texts.join(' | ')} |`);

async function attempt(input: string, work: () => Promise<void>) {
  try {
    await work();
  } catch (error) {
    console.error(error);
    const cause = String(error)
      .replace(/[\s|]+/g, ' ')
      .slice(0, 160);
    printRow(cellsOf(input, { measure: '**Failed**', result: cause }));
    process.exitCode = 1;
  }
}

async function report(trial: Trial) {
  const startedMs = performance.now();
  await attempt(trial.input, async () => {
    for await (const row of trial.rows()) printRow(cellsOf(row.input ?? trial.input, row));
  });
  clearScratch();
  console.error(`(${trial.input} took ${Math.round((performance.now() - startedMs) / 1000)} s)`);
}

const machine = `${cpus().length} cores of ${cpus()[0].model} with ${formatBytes(totalmem())}`;
console.log(
  `${RUNS > 1 ? `Medians of ${RUNS} runs` : 'One run'}, on ${machine}, Node ${process.versions.node}.\n`,
);
[HEADING, HEADING.map(() => '---')].forEach(printRow);
for (const name of positionals.length > 0 ? positionals : known) {
  await attempt(name, async () => {
    const trials: Trial[] = (await import(`./cases/${name}.ts`)).default;
    for (const trial of trials.filter(isChosen)) await report(trial);
  });
}
