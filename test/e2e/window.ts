// Starts and drives the real window. `npm run build` must have run first.
import { execFile, type ExecFileOptions } from 'node:child_process';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { _electron, type ElectronApplication, type Page } from 'playwright-core';

export const PROJECT = join(import.meta.dirname, '..', '..');
export const SAMPLE = join(PROJECT, 'assets', 'sample', 'shop.core.zst');

// Chromium refuses to start its sandbox as root.
const SANDBOX = process.getuid?.() === 0 ? ['--no-sandbox'] : [];

/** The program and arguments that start the checkout, or a packaged app. */
export function commandLine({ executablePath, args = [] }: { executablePath?: string; args?: string[] }) {
  return {
    executablePath: executablePath ?? (createRequire(import.meta.url)('electron') as string),
    args: [...(executablePath ? [] : [PROJECT]), ...SANDBOX, ...args],
  };
}

/** Runs the built command, and resolves to what it prints. */
export async function stillframe(args: string[], options: ExecFileOptions = {}) {
  const command = [join(PROJECT, 'bin', 'stillframe.js'), ...args];
  return (await promisify(execFile)(process.execPath, command, { ...options, encoding: 'utf8' })).stdout;
}

/** `errors` collects what the page throws or logs as an error, which includes breaches of its policy. */
export async function launch(
  options: { executablePath?: string; args?: string[]; env?: NodeJS.ProcessEnv } = {},
) {
  const app = await _electron.launch({ ...commandLine(options), env: options.env, colorScheme: 'light' });
  const page = await app.firstWindow();
  const errors: string[] = [];
  page.on('pageerror', (error) => errors.push(error.message));
  page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
  page.setDefaultTimeout(60_000);
  return { app, page, errors };
}

/** Native dialogs cannot be driven, so this stands in for the user picking `paths` in the next ones. */
export async function answerDialogs(app: ElectronApplication, ...paths: string[]) {
  await app.evaluate(({ dialog }, filePaths) => {
    dialog.showOpenDialog = async () => ({ canceled: false, filePaths });
    dialog.showSaveDialog = async () => ({ canceled: false, filePath: filePaths[0] });
  }, paths);
}

export async function clickMenu(app: ElectronApplication, label: string) {
  await app.evaluate(({ Menu }, wanted) => {
    const items = Menu.getApplicationMenu()!.items.flatMap((menu) => menu.submenu!.items);
    items.find((item) => item.label === wanted)!.click();
  }, label);
}

export async function openFile(app: ElectronApplication, file: string) {
  await answerDialogs(app, file);
  await clickMenu(app, 'Open…');
}

export function utilityProcesses(app: ElectronApplication, name: string) {
  return app.evaluate(
    (electron, wanted) =>
      electron.app
        .getAppMetrics()
        .filter((metric) => metric.name === wanted)
        .map((metric) => metric.pid),
    name,
  );
}

export async function showView(page: Page, view: string) {
  await page.getByRole('navigation', { name: 'Views' }).getByRole('button', { name: view }).click();
}

/** The rows of a table, without its header. */
export function rowsOf(page: Page, table: string) {
  const named = { name: table, exact: true };
  return page
    .getByRole('treegrid', named)
    .or(page.getByRole('grid', named))
    .getByRole('rowgroup')
    .getByRole('row');
}

export function inspector(page: Page) {
  return page.getByRole('complementary', { name: 'Inspector' });
}

export function selectedRowOf(page: Page, table: string) {
  return rowsOf(page, table).and(page.getByRole('row', { selected: true }));
}

export function inspectorTitle(page: Page) {
  return inspector(page).getByRole('heading', { level: 2 }).innerText();
}

/** Drops a file on the middle of the window, as it arrives at the end of a quick drag. */
export async function dropFile(page: Page, file: string) {
  const devTools = await page.context().newCDPSession(page);
  const data = { items: [], files: [file], dragOperationsMask: 1 };
  for (const type of ['dragEnter', 'drop'] as const) {
    await devTools.send('Input.dispatchDragEvent', { type, x: 400, y: 300, data });
  }
}

export async function search(page: Page, text: string) {
  await page.keyboard.press('Control+k');
  await page.keyboard.type(text);
  await page.keyboard.press('Enter');
}

export async function markedSource(page: Page) {
  return (await inspector(page).locator('mark').allTextContents()).join('\n');
}

/** Types into the note that is being edited, and closes it once it is saved. */
export async function writeNote(page: Page, text: string) {
  const editor = page.getByRole('textbox', { name: 'Note', exact: true });
  await editor.pressSequentially(text);
  await page.getByRole('status').getByText('Saved', { exact: true }).waitFor();
  await page.keyboard.press('Escape');
  await editor.waitFor({ state: 'detached' });
}

/** On the trace as a whole. */
export async function addNote(page: Page, text: string) {
  await showView(page, 'Notes');
  await page.getByRole('main').getByRole('button', { name: 'Add note' }).click();
  await writeNote(page, text);
}

export async function runSql(page: Page, query: string) {
  await showView(page, 'SQL');
  await page.getByRole('textbox', { name: 'Query' }).fill(query);
  await page.keyboard.press('ControlOrMeta+Enter');
}

/** Resolves to what the dialog said would go. */
export async function share(
  { app, page }: { app: ElectronApplication; page: Page },
  file: string,
  format = 'Stillframe trace',
) {
  await answerDialogs(app, file);
  await page.getByRole('button', { name: 'Share…' }).click();
  const dialog = page.getByRole('dialog', { name: 'Share' });
  await dialog.getByRole('combobox', { name: 'Format' }).selectOption(format);
  const goes = await dialog.getByRole('region', { name: 'Goes' }).innerText();
  await dialog.getByRole('button', { name: 'Save…' }).click();
  await dialog.getByText(`Saved ${file}`).waitFor();
  await dialog.getByRole('button', { name: 'Close' }).click();
  return goes;
}
