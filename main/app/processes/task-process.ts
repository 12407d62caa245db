// A utility process for an export, the user's SQL or a search by value, on the trace named by its argument. Cancel ends it.
import type { Cell } from '../../../shared/exports/formats.ts';
import { lazy } from '../../../shared/util/lazy.ts';
import type { SourceSettings } from '../../../shared/source/location.ts';
import { openTrace } from '../../engine/engine.ts';
import { exportTrace } from '../../engine/exports/export.ts';
import { SqlConsole } from '../../engine/sql/console.ts';
import { saveValue } from '../../engine/values/save.ts';
import { type RunningSearch, searchValues } from '../../engine/values/search.ts';
import type { TaskFunctions } from './messages.ts';
import { serveParent } from './serve-parent.ts';

const MAX_ROWS = 10_000;
const MAX_CELL_CHARACTERS = 10_000;
const MAX_HITS = 50;
const SEARCH_SLICE_MS = 150;

let search: (RunningSearch & { text: string }) | undefined;
let sources: SourceSettings = { folders: [], mappings: [], choices: {} };
const opening = openTrace(process.argv[2], () => sources);
const sql = lazy(() =>
  opening.then((trace) => new SqlConsole(trace.own.data, trace, () => trace.own.contents())),
);

const isLong = (cell: Cell): cell is string => typeof cell === 'string' && cell.length > MAX_CELL_CHARACTERS;

serveParent<TaskFunctions>({
  async exportTrace(order, output, settings, baseline) {
    const trace = await opening;
    sources = settings;
    trace.setBaseline(baseline);
    exportTrace(trace.own, order, output, () => {});
  },
  async runSql(query, settings) {
    sources = settings;
    const found = (await sql()).run(query);
    let hasShortenedTexts = false;
    const rows = Array.from(found.rows.take(MAX_ROWS + 1), (row) => {
      hasShortenedTexts ||= row.some(isLong);
      return row.map((cell) => (isLong(cell) ? `${cell.slice(0, MAX_CELL_CHARACTERS)}…` : cell));
    });
    return {
      columns: found.columns,
      rows: rows.slice(0, MAX_ROWS),
      isCut: rows.length > MAX_ROWS,
      hasShortenedTexts,
      notes: found.notes,
    };
  },
  async searchValues(text, settings) {
    sources = settings;
    const { own } = await opening;
    if (search?.text !== text) search = { text, ...searchValues(own, text) };
    const until = performance.now() + SEARCH_SLICE_MS;
    let step = search.steps.next();
    while (!step.done && performance.now() < until) step = search.steps.next();
    const { total, rows } = search.hits({ offset: 0, limit: MAX_HITS });
    return { fraction: step.value ?? 1, total, hits: rows, notes: search.notes() };
  },
  saveValue: async (object, output) => saveValue((await opening).own, object, output),
});
