// What a note is about, and how its title leads back there.
import { copyFileSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { attachedLog } from '../fixtures/ghc.ts';
import { nativeFixture } from '../fixtures/native.ts';
import { scratch } from '../fixtures/unpacked.ts';
import { LARGE, LOOK_ALIKE } from '../main/engine/notes/libraries.ts';
import { app, page, useOneWindow } from './one-window.ts';
import {
  addNote,
  answerDialogs,
  clickMenu,
  inspector,
  inspectorTitle,
  openFile,
  rowsOf,
  SAMPLE,
  selectedRowOf,
  showView,
  stillframe,
  writeNote,
} from './window.ts';

useOneWindow();

const cards = () => page.getByRole('main').getByRole('article');
const titles = () => cards().getByRole('heading').allInnerTexts();
const markedLine = () => inspector(page).locator('.marked-line').innerText();
const selectedTime = () => page.getByRole('region', { name: 'Selected time' });

const textsOn = async (file: string) =>
  JSON.parse(await stillframe(['note', 'list', file, '--json'])).notes.map(({ text }) => text);

async function note(text: string) {
  await page.keyboard.press('n');
  await writeNote(page, text);
}

async function reopen(file: string) {
  await clickMenu(app, 'Close Tab');
  await page.getByRole('navigation', { name: 'Views' }).waitFor({ state: 'detached' });
  await openFile(app, file);
}

async function follow(text: string) {
  await showView(page, 'Notes');
  await cards().filter({ hasText: text }).getByRole('heading').getByRole('button').click();
}

/** Runs it in a tab of its own. */
const inTab = (steps: () => Promise<void>) => async () => {
  await page.getByRole('button', { name: 'Open the sample' }).waitFor();
  await steps().finally(() => clickMenu(app, 'Close Tab'));
};

/** `main` calls two anonymous functions of its own file. */
function script() {
  const { write } = scratch();
  const lines = [
    'function main() {',
    '  each(() => {',
    '    parse();',
    '  });',
    '  each(() => draw());',
    '}',
  ];
  write('app.js', `${lines.join('\n')}\n// ${crypto.randomUUID()}\n`);
  const node = (id: number, functionName: string, lineNumber: number, children: number[] = []) => ({
    id,
    callFrame: { functionName, scriptId: '1', url: 'app.js', lineNumber, columnNumber: 7 },
    children,
  });
  const nodes = [node(1, '(root)', -1, [2]), node(2, 'main', 0, [3, 4]), node(3, '', 1), node(4, '', 4)];
  const samples = Array.from({ length: 100 }, (_, at) => (at % 3 === 0 ? 4 : 3));
  const startTime = Date.now();
  const profile = {
    nodes,
    samples,
    timeDeltas: samples.map(() => 1000),
    startTime,
    endTime: startTime + 101_000,
  };
  return write('app.cpuprofile', JSON.stringify(profile));
}

test(
  'in a profile, a note stays with its function, its line or its time',
  inTab(async () => {
    const file = script();
    await openFile(app, file);
    await showView(page, 'Profile');
    const anonymous = rowsOf(page, 'Call tree').filter({ hasText: 'anonymous' });
    await anonymous.filter({ hasText: 'app.js:2' }).click();
    await note('Only the first');
    await anonymous.first().getByRole('img', { name: '1 note' }).waitFor();
    await anonymous.filter({ hasText: 'app.js:5' }).click();
    await expect.poll(markedLine).toContain('draw');
    expect(await anonymous.getByRole('img', { name: '1 note' }).count()).toBe(1);
    await expect.poll(() => inspector(page).getByRole('article').count()).toBe(0);

    await inspector(page).locator('.cm-lineNumbers').getByText('3', { exact: true }).click();
    await writeNote(page, 'On the call');

    const { x, y, width } = (await page.getByRole('group', { name: 'Time range' }).boundingBox())!;
    await page.mouse.move(x + width * 0.2, y + 8);
    await page.mouse.down();
    await page.mouse.move(x + width * 0.6, y + 8, { steps: 4 });
    await page.mouse.up();
    await selectedTime().waitFor();
    await note('On the time');
    await rowsOf(page, 'Call tree').filter({ hasText: 'main' }).click();
    await note('On main');

    await reopen(file);
    await follow('On the call');
    await expect.poll(() => selectedRowOf(page, 'Call tree').innerText()).toContain('app.js:5');
    await expect.poll(markedLine).toContain('parse()');
    await rowsOf(page, 'Call tree').filter({ hasText: 'main' }).click();
    await expect.poll(() => inspectorTitle(page)).toBe('main');
    await showView(page, 'Notes');
    expect(await titles()).toEqual([
      'Frame (anonymous)',
      'Line app.js:3',
      expect.stringMatching(/^Time 0\.0[12]\d* s to 0\.0[56]\d* s$/),
      'Frame main',
    ]);
  }),
);

test(
  'in the timeline, N notes what was chosen last: a band, a time or a pause',
  inTab(async () => {
    const file = attachedLog('hT.eventlog');
    await openFile(app, file);
    await showView(page, 'Timeline');
    const axis = page.getByRole('slider', { name: 'Time' });
    for (const key of ['Home', 'Shift+PageDown']) await axis.press(key);
    await note('The first half');
    await rowsOf(page, 'Bands').filter({ hasText: 'Map.Bin' }).click();
    await expect.poll(() => inspectorTitle(page)).toBe('Map.Bin');
    await note('The nodes');
    await selectedRowOf(page, 'Bands').getByRole('img', { name: '1 note' }).waitFor();
    await page.getByRole('radio', { name: 'Pauses' }).click();
    await rowsOf(page, 'Longest pauses').nth(1).click();
    await expect.poll(() => inspectorTitle(page)).toMatch(/^Pause of/);
    const pause = await inspectorTitle(page);
    await note('A long one');

    await reopen(file);
    await follow('The nodes');
    await expect.poll(() => selectedRowOf(page, 'Bands').innerText()).toContain('Map.Bin');
    await expect.poll(() => inspectorTitle(page)).toBe('Map.Bin');
    await follow('A long one');
    await expect.poll(() => inspectorTitle(page)).toBe(pause);
    await inspector(page).getByText('A long one').waitFor();
    await showView(page, 'Notes');
    expect(await titles()).toEqual([
      expect.stringMatching(/^Time 0 s to 0\.12\d* s$/),
      'Band Map.Bin',
      expect.stringMatching(/^Pause 0\.\d+ s to/),
    ]);
  }),
);

test(
  'a note on a frame opens its thread and row in a fresh tab, and replies follow their note',
  inTab(async () => {
    await openFile(app, SAMPLE);
    await showView(page, 'Threads');
    // The list is made anew once deadlocks are known.
    await rowsOf(page, 'Threads')
      .filter({ hasText: /restock\s*deadlocked/ })
      .click();
    await page.getByRole('columnheader', { name: /restock/ }).waitFor();
    // The outermost frame is in other threads too.
    await rowsOf(page, 'Stack').nth(1).waitFor();
    await rowsOf(page, 'Stack').last().click();
    const [row, frame] = [
      await selectedRowOf(page, 'Stack').getAttribute('aria-rowindex'),
      await rowsOf(page, 'Stack').last().getByRole('gridcell').first().innerText(),
    ];
    await note('Down here');
    await stillframe(['note', 'add', SAMPLE, 'From the terminal', '--frame', 'restock']);

    await reopen(SAMPLE);
    await follow('Down here');
    await page.getByRole('columnheader', { name: /restock/ }).waitFor();
    await expect.poll(() => selectedRowOf(page, 'Stack').getAttribute('aria-rowindex')).toBe(row);
    await expect.poll(async () => frame.includes(await inspectorTitle(page))).toBe(true);
    await follow('From the terminal');
    await expect.poll(() => selectedRowOf(page, 'Stack').innerText()).toContain('restock');
    await expect.poll(() => inspectorTitle(page)).toBe('restock');

    await showView(page, 'Notes');
    await cards().first().getByRole('button', { name: 'Reply', exact: true }).click();
    await writeNote(page, 'An answer');
    await expect
      .poll(() => cards().allInnerTexts())
      .toEqual(['Down here', 'An answer', 'From the terminal'].map((text) => expect.stringContaining(text)));
  }),
);

test(
  'a title takes the name that symbols bring, and a module can be noted',
  inTab(async () => {
    const { request, frames } = nativeFixture('eh-fault');
    const moved = join(dirname(request.exe), 'elsewhere', 'deeper', 'program');
    mkdirSync(dirname(moved), { recursive: true });
    renameSync(request.exe, moved);
    await openFile(app, request.file);
    await showView(page, 'Threads');
    await rowsOf(page, 'Stack').first().click();
    await note('It fails here');
    await showView(page, 'Modules');
    await rowsOf(page, 'Loaded modules').filter({ hasText: 'executable' }).click();
    await note('Find this');
    await showView(page, 'Notes');
    await expect.poll(titles).toEqual([expect.stringMatching(/^Frame eh\+0x/), 'Module eh']);

    await follow('Find this');
    await answerDialogs(app, moved);
    await inspector(page)
      .getByRole('button', { name: /^Locate/ })
      .click();
    await showView(page, 'Notes');
    const [, host] = frames.find(([, , , isInlined]) => !isInlined);
    await expect.poll(titles).toEqual([`Frame ${host}`, 'Module eh']);
  }),
);

test(
  'a large file that is noted is read whole meanwhile, so a look-alike gets none of its notes',
  inTab(async () => {
    const { write } = scratch();
    const file = write('large.folded', LARGE);
    await openFile(app, file);
    await addNote(page, 'On the first');
    const copy = write('copy.folded', LARGE);
    await expect.poll(() => textsOn(copy)).toEqual(['On the first']);
    rmSync(file);
    expect(await textsOn(write('other.folded', LOOK_ALIKE))).toEqual([]);
    await addNote(page, 'Still the first');
    expect(await textsOn(copy)).toEqual(['On the first', 'Still the first']);
  }),
);

test(
  'a reply offers to be merged into its original',
  inTab(async () => {
    const { folder } = scratch();
    const [original, sent, reply] = ['app.cpuprofile', 'sent.stillframe', 'reply.stillframe'].map((name) =>
      join(folder, name),
    );
    copyFileSync(script(), original);
    await stillframe(['export', original, '-o', sent]);
    const env = { ...process.env, STILLFRAME_HOME: join(folder, 'receiver') };
    await stillframe(['note', 'add', sent, 'Seen it'], { env });
    await stillframe(['export', sent, '-o', reply], { env });

    await openFile(app, reply);
    const merge = page.getByRole('button', { name: 'Merge into app.cpuprofile' });
    await merge.waitFor();
    expect(await textsOn(original)).toEqual([]);
    await merge.click();
    await page.getByText('Merged into app.cpuprofile. 1 new note came in.').waitFor();
    expect(await textsOn(original)).toEqual(['Seen it']);
  }),
);
