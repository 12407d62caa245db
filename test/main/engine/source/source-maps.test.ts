import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { openTrace } from '../../../../main/engine/engine.ts';
import { ingest } from '../../../../main/engine/ingest.ts';
import { withRedactedTrace } from '../../../../main/engine/sharing/redacted-trace.ts';
import { findMapFiles } from '../../../../main/engine/source/maps/map-files.ts';
import { scratch, unpacked } from '../../../fixtures/unpacked.ts';
import { json } from '../../cli/run.ts';
import { ALL } from '../traces.ts';

const FIXTURES = join(import.meta.dirname, '../../../fixtures/source-maps');
const MINIFIED = ['esbuild', 'esbuild-inline', 'webpack', 'vite', 'rollup'];
/** Each function of `src/` that has a name, and the line that defines it. Its loop is on that line or in the next two. */
const DEFINED = {
  repack: ['stock.ts', 11],
  Shelf: ['stock.ts', 20],
  'get load': ['stock.ts', 24],
  restock: ['stock.ts', 30],
  countStock: ['stock.ts', 39],
  priceOrder: ['main.ts', 3],
  printLabels: ['main.ts', 11],
} as const;

/** A copy of a build in `dist/`, and its profile above that. */
function project(build: string, changeProfile = (text: string) => text) {
  const { folder, write } = scratch();
  fs.cpSync(join(FIXTURES, build), join(folder, 'dist'), { recursive: true });
  const file = write('profile', changeProfile(unpacked(`source-maps/${build}/cpuprofile`).toString()));
  const edit = (name: string, change: (text: string) => string) =>
    write(name, change(fs.readFileSync(join(folder, name), 'utf8')));
  const editMap = (change: (map: any) => object) =>
    edit('dist/main.js.map', (text) => JSON.stringify(change(JSON.parse(text))));
  const addSource = () => fs.cpSync(join(FIXTURES, 'src'), join(folder, 'src'), { recursive: true });
  return {
    folder,
    file,
    write,
    edit,
    editMap,
    addSource,
    remove: (name: string) => fs.rmSync(join(folder, name)),
  };
}

async function opened(file: string, sourceDirs: string[] = []) {
  const folders = [...sourceDirs, dirname(file)];
  const trace = await openTrace(await ingest({ file, sourceDirs }), () => ({
    folders,
    mappings: [],
    choices: {},
  }));
  onTestFinished(() => trace.close());
  const rows = trace.info().hasSamples ? trace.top({ profile: 0, sort: 'self', ...ALL }).rows : [];
  const mapped = rows.filter(({ location }) => location?.file.endsWith('.ts'));
  return { trace, rows, mapped, warnings: trace.info().warnings.map(({ message }) => message) };
}

function expectNames({ mapped, warnings }: Awaited<ReturnType<typeof opened>>, slack = 0) {
  expect(warnings).toEqual([]);
  for (const [name, [file, line]] of Object.entries(DEFINED)) {
    const { location } = mapped.find((row) => row.name === name && row.self > 0) ?? {};
    expect(location?.file, name).toMatch(new RegExp(`src/${file}$`));
    expect(location!.line - line, name).toBeGreaterThanOrEqual(0);
    expect(location!.line - line, name).toBeLessThanOrEqual(slack);
  }
  const callbacks = mapped.filter(({ location }) => location!.line === 8);
  expect(callbacks.map(({ name }) => name)).toEqual(['(anonymous)', '(anonymous)']);
}

function expectRefusal(
  { mapped, warnings }: Awaited<ReturnType<typeof opened>>,
  why = /is not of the build of main.js/,
) {
  expect(mapped).toEqual([]);
  expect(warnings).toEqual([expect.stringMatching(why)]);
}

describe('names and lines', () => {
  it.each(MINIFIED)('come from the source for a build by %s', async (build) => {
    expectNames(await opened(project(build).file));
  });

  it.each(['tsc', 'tsc-2016'])('are those of the hot loops where %s keeps lines apart', async (build) => {
    const { file, addSource } = project(build);
    addSource();
    const answer = await opened(file);
    expectNames(answer, 2);
    expect(answer.mapped.find(({ name }) => name === 'countStock')?.location?.line).toBe(40);
  });

  it.each(['https://example.org/static/', 'C:\\\\app\\\\out\\\\'])(
    'follow a script under %s',
    async (start) => {
      const moved = (text: string) =>
        text.replaceAll('file:///srv/app/stock/esbuild/main.js', `${start}main.js`);
      expectNames(await opened(project('esbuild', moved).file));
    },
  );

  it('reach the samples of a Chrome trace', async () => {
    const asTrace = (text: string) =>
      `[{"name":"CpuProfile","ph":"I","ts":1,"pid":1,"tid":1,"args":{"data":{"cpuProfile":${text.replaceAll('main.js"', 'main.js?v=2"')}}}}]`;
    expectNames(await opened(project('webpack', asTrace).file));
  });

  it('leave every weight as it was', async () => {
    const { file, remove } = project('esbuild');
    const weights = async () => (await opened(file)).rows.map(({ self, total }) => `${self} ${total}`).sort();
    const mapped = await weights();
    remove('dist/main.js.map');
    expect(mapped).toEqual(await weights());
  });

  it('come from a file on disk where the map embeds none, and from the map alone without that', async () => {
    const { file, editMap, addSource, edit } = project('esbuild');
    editMap((map) => ({ ...map, sourcesContent: undefined }));
    const nameAt = async (line: number) =>
      (await opened(file)).mapped.find(({ location }) => location!.line === line)?.name;
    expect(await nameAt(39)).toBe('countStock');
    expect(await nameAt(3)).not.toMatch(/order/i);
    addSource();
    expectNames(await opened(file));
    // The constructor is now on the getter's line.
    edit('src/stock.ts', (text) => `\n\n\n\n${text}`);
    expect(await nameAt(24)).toBe('get load');
  });

  it('reach the classes and captured variables of a heap snapshot', async () => {
    const { folder } = project('esbuild');
    const script = `require('./dist/main.js'); v8.writeHeapSnapshot('heap')`;
    execFileSync(process.execPath, ['-e', script], { cwd: folder });
    const { trace, warnings } = await opened(join(folder, 'heap'));
    const { data } = trace.own;
    const own = data
      .rows('sites')
      .flatMap(({ name, location }, site) =>
        location?.file.endsWith('.ts')
          ? `${data.rows('siteTallies')[site].count} ${name}:${location.line}`
          : [],
      );
    expect(warnings).toEqual([]);
    // The prototype of `Pallet` is a `Crate` too.
    expect(own).toEqual(
      expect.arrayContaining(['21 Crate:9', '10 Pallet:37', '1 Shelf:20', '30 function repack:11']),
    );
    const labels = new Set(Array.from(data.column('edgeLabel'), (label) => data.labelText(label)));
    expect(labels).toContain('ledger');
    expect([...labels].join('\n')).toMatch(/^\w \(minified\)$/m);
  });
});

describe('finding a map', () => {
  it('looks in source folders, and analyses again when another is found', async () => {
    const { folder, file } = project('vite');
    const elsewhere = scratch().write('profile', fs.readFileSync(file));
    expect((await opened(elsewhere)).mapped).toEqual([]);
    expectNames(await opened(elsewhere, [folder]));
    expect((await opened(elsewhere)).mapped).toEqual([]);
  });

  it.each(['esbuild', 'webpack', 'vite', 'rollup'])('needs no script beside that of %s', async (build) => {
    const { file, remove } = project(build);
    remove('dist/main.js');
    expectNames(await opened(file));
  });

  it('takes an index map with a guard, a byte order mark and CRLF', async () => {
    const { file, edit, editMap } = project('esbuild');
    editMap((map) => {
      const sourcesContent = map.sourcesContent.map((text: string) => text.replaceAll('\n', '\r\n'));
      return { version: 3, sections: [{ offset: { line: 0, column: 0 }, map: { ...map, sourcesContent } }] };
    });
    edit('dist/main.js.map', (text) => `\ufeff)]}'\r\n${text}`);
    expectNames(await opened(file));
  });

  it.each(['path', 'link', 'comment'])('reads none outside the folders through a %s', async (way) => {
    const outside = join(project('esbuild').folder, 'dist');
    const { folder, file, edit, remove } = project('esbuild', (text) =>
      text.replaceAll('/srv/app/stock/esbuild', way === 'path' ? outside : '$&'),
    );
    remove('dist/main.js.map');
    if (way === 'link') fs.symlinkSync(join(outside, 'main.js.map'), join(folder, 'dist/main.js.map'));
    if (way === 'comment')
      edit('dist/main.js', (text) => text.replace('URL=', `URL=../../../../../..${outside}/`));
    expect((await opened(file)).mapped).toEqual([]);
  });

  it('shows no file outside the folders that a map names', async () => {
    const { file, editMap } = project('esbuild');
    const sources = ['stock.ts', 'main.ts'].map((name) => join(FIXTURES, 'src', name));
    editMap((map) => ({ ...map, sources, sourcesContent: undefined }));
    const { trace, mapped } = await opened(file);
    expect(mapped.map(({ name }) => name)).not.toContain('priceOrder');
    expect(trace.source(mapped[0].location!).status).toBe('missing');
  });
});

describe('a map that does not fit', () => {
  const pairs = MINIFIED.filter((build) => build !== 'esbuild-inline').flatMap((ran, _, all) =>
    all.filter((other) => other !== ran).map((other) => [ran, other]),
  );
  it.each(pairs)('is refused where %s’s build ran and %s’s is there', async (ran, other) => {
    const { file, write, remove } = project(ran);
    for (const name of ['main.js.map', 'main.js']) {
      write(`dist/${name}`, fs.readFileSync(join(FIXTURES, other, name)));
      const { mapped, warnings } = await opened(file);
      expect({ mapped, warnings: warnings.length }, name).toEqual({ mapped: [], warnings: 1 });
    }
    remove('dist/main.js');
    expectRefusal(await opened(file));
  });

  it('is refused after an edit near the end', async () => {
    const { file, edit } = project('esbuild');
    edit('dist/main.js', (text) => text.replace('*29+', '*2900+'));
    expectRefusal(await opened(file));
  });

  it.each(['{"version":3,"mappings', '[]', '{"sections":[{"offset":{"line":1e9},"map":{}}]}'])(
    'is refused if it is %s',
    async (text) => {
      const { file, write } = project('esbuild');
      write('dist/main.js.map', text);
      expectRefusal(await opened(file), /is damaged/);
    },
  );
});

describe('embedded source', () => {
  const STOCK = fs.readFileSync(join(FIXTURES, 'src/stock.ts'), 'utf8');

  it('is shown unless a file has the same text', async () => {
    const { folder, file, addSource, edit } = project('webpack');
    const { trace, mapped } = await opened(file);
    const lookup = () => trace.source(mapped.find(({ name }) => name === 'countStock')!.location!);
    expect(lookup()).toMatchObject({ text: STOCK, isEmbedded: true });
    addSource();
    expect(lookup()).toEqual({ status: 'found', text: STOCK, path: join(folder, 'src/stock.ts') });
    edit('src/stock.ts', (text) => `\n${text}`);
    expect(lookup()).toMatchObject({ text: STOCK, isEmbedded: true });
  });

  it('leaves only in an export with source', async () => {
    const { trace } = await opened(project('esbuild').file);
    const sent = (withSource: boolean) =>
      withRedactedTrace(trace.own, { withValues: true, withSource }, (redacted) =>
        JSON.stringify([redacted.sources(), redacted.side.data.rows('frameSources')]),
      );
    expect(sent(false)).not.toContain('ROUNDS');
    expect(sent(true)).toContain(JSON.stringify(STOCK));
  });
});

it('finds an inline map wherever its comment starts', () => {
  const { folder, write } = scratch();
  for (let length = 4030; length < 4110; length++) {
    const script = write(
      'a.js',
      `f();\n//# sourceMappingURL=data:application/json;charset=utf-8;base64,${'A'.repeat(length)}\n`,
    );
    expect(findMapFiles(['/srv/a.js'], [folder]), `${length}`).toEqual([
      { script, hasScript: true, path: script },
    ]);
  }
});

it('gives no findings on a comparison in which only one profile has its map', async () => {
  const [mapped, bare] = [project('esbuild'), project('esbuild')];
  bare.remove('dist/main.js.map');
  expect(json('diff', bare.file, mapped.file)).toMatchObject({
    findings: [],
    warnings: expect.arrayContaining([expect.stringMatching(/to the later profile but not to the earlier/)]),
  });
});
