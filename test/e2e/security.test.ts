// Everything here is aimed at a server and files that the test made itself.
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { launch, SAMPLE, showView } from './window.ts';

let window: Awaited<ReturnType<typeof launch>>;
let url: string;
let connections = 0;
const server = createServer((_request, response) => response.end('hello')).on(
  'connection',
  () => connections++,
);

beforeAll(async () => {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
  window = await launch({ args: [SAMPLE] });
  await showView(window.page, 'Threads');
});
afterEach(() => expect(connections).toBe(0));
afterAll(async () => {
  await window.app.close();
  server.close();
});

/** Sends a command as the page would, and resolves to its error message, if any. */
function command(name: string, ...args: unknown[]) {
  return window.page.evaluate(
    (request) =>
      new Promise((resolve) => {
        const { post, on } = (globalThis as any).stillframe;
        on((answer: any) => answer.i === request.i && resolve(answer.e?.message));
        post(request);
      }),
    { t: 'q', i: crypto.randomUUID(), m: name, a: args },
  );
}

test('the page is sandboxed, and has no Node and no spellchecker', async () => {
  expect(await window.page.evaluate('[typeof require, typeof process]')).toEqual(['undefined', 'undefined']);
  const settings = await window.app.evaluate(({ BrowserWindow }) => {
    const { webContents } = BrowserWindow.getAllWindows()[0];
    return {
      ...(webContents as any).getLastWebPreferences(),
      spelling: webContents.session.isSpellCheckerEnabled(),
    };
  });
  expect(settings).toMatchObject({
    sandbox: true,
    contextIsolation: true,
    webSecurity: true,
    nodeIntegration: false,
    nodeIntegrationInSubFrames: false,
    allowRunningInsecureContent: false,
    experimentalFeatures: false,
    webviewTag: false,
    spelling: false,
  });
  expect(settings.enableBlinkFeatures ?? '').toBe('');
});

test('the bridge has three functions, and hands out nothing of Electron’s', async () => {
  const seen = await window.page.evaluate(async () => {
    const bridge = (globalThis as any).stillframe;
    let returned: unknown;
    const heard = await new Promise<unknown[]>((resolve) => {
      returned = bridge.on((...args: unknown[]) => resolve(args));
      bridge.post({ t: 'q', i: 'bridge', m: 'state', a: [] });
    });
    return [Object.keys(bridge).sort(), typeof returned, heard.length];
  });
  expect(seen).toEqual([['on', 'openDropped', 'post'], 'undefined', 1]);
});

test('its scheme serves the page’s own files alone, and file: is closed', async () => {
  const statusOf = (address: string) =>
    window.app.evaluate(({ net }, to) => net.fetch(to).then(({ status }) => status), address);
  expect(await statusOf('stillframe://app/index.html')).toBe(200);
  for (const path of ['../main/app.js', '%2e%2e/main/app.js', '..%2fmain%2fapp.js', '..%5cmain%5capp.js'])
    expect(await statusOf(`stillframe://app/${path}`)).toBe(404);
  expect(await statusOf(pathToFileURL(SAMPLE).href)).toBe(403);
});

test('a webview is inert, and a frame loads nothing', async () => {
  const outcome = await window.page.evaluate(async (src) => {
    const [view, frame] = ['webview', 'iframe'].map((tag) =>
      Object.assign(document.createElement(tag), { src }),
    );
    const refused = new Promise<string>((resolve) =>
      addEventListener('securitypolicyviolation', (event) => resolve(event.effectiveDirective), {
        once: true,
      }),
    );
    document.body.append(view, frame);
    const directive = await refused;
    [view, frame].forEach((element) => element.remove());
    return ['loadURL' in view, directive];
  }, url);
  expect(outcome).toEqual([false, 'frame-src']);
});

test('downloads are refused', async () => {
  const refused = await window.app.evaluate(
    ({ session }) =>
      new Promise((resolve) => {
        session.defaultSession.once('will-download', (event) => resolve(event.defaultPrevented));
        session.defaultSession.downloadURL('data:text/plain,hello');
      }),
  );
  expect(refused).toBe(true);
});

test('only a web address goes to the browser, and only once the user agrees', async () => {
  const opened = await window.app.evaluateHandle(({ dialog, shell }) => {
    const addresses: string[] = [];
    shell.openExternal = async (address) => void addresses.push(address);
    dialog.showMessageBox = async (...[, { detail }]: any[]) => ({
      response: detail.endsWith('declined') ? 0 : 1,
      checkboxChecked: false,
    });
    return addresses;
  });
  for (const link of [pathToFileURL(SAMPLE).href, 'stillframe://app/index.html', `${url}declined`, url])
    await command('openLink', link);
  expect(await opened.jsonValue()).toEqual([url]);
});

test('a command takes only arguments of its own types, and there are no others', async () => {
  const wrongCalls: [string, ...unknown[]][] = [
    ['close', '1'],
    ['close', 1, 'more'],
    ['locate', 1, 'constructor'],
    ['addMapping', 1, { from: 'a' }],
    ['openInEditor', 1, { path: SAMPLE, line: '1) | quit', column: 1 }],
    ['addNote', 1, { text: 'a', anchor: null, view: null }],
    ['exportTrace', 1, { format: 'toString', withValues: false, withSource: false }],
    ['exportTrace', 1, { format: 'html', withValues: 'false', withSource: false }],
  ];
  for (const call of wrongCalls)
    expect(await command(...call)).toBe(`${call[0]} does not take those arguments.`);
  for (const name of ['constructor', 'valueOf']) expect(await command(name)).toContain('not found');
  await window.page.evaluate(() => [null, 'text', { t: 'q' }].forEach((globalThis as any).stillframe.post));
  expect(await command('state')).toBeUndefined();
});

test('inline script and evaluated text do not run', async () => {
  const ran = await window.page.evaluate(async () => {
    document.head.append(Object.assign(document.createElement('script'), { text: 'window.inline = true' }));
    setTimeout('window.evaluated = true');
    await new Promise((resolve) => setTimeout(resolve));
    return ['inline' in globalThis, 'evaluated' in globalThis];
  });
  expect(ran).toEqual([false, false]);
});

test('neither the page nor its session reaches the network', async () => {
  await expect(window.page.evaluate((to) => fetch(to, { mode: 'no-cors' }), url)).rejects.toThrow(
    'Failed to fetch',
  );
  await expect(window.app.evaluate(({ net }, to) => net.fetch(to), url)).rejects.toThrow(
    'ERR_BLOCKED_BY_CLIENT',
  );
});

test('permissions are refused', async () => {
  expect(await window.page.evaluate(() => Notification.requestPermission())).toBe('denied');
  const state = await window.page.evaluate(
    async () => (await navigator.permissions.query({ name: 'camera' })).state,
  );
  expect(state).toBe('denied');
});

test('the page cannot name a file to open, show or edit', async () => {
  const outside = join(process.env.STILLFRAME_HOME!, 'Private.hs');
  writeFileSync(outside, 'module Private where');
  expect(await command('openInEditor', 1, { path: outside, line: 1, column: 1 })).toMatch(
    /not a source file/,
  );
  expect(await command('openInEditor', 1, { path: SAMPLE, line: 1, column: 1 })).toMatch(/not a source file/);
  expect(await command('chooseSource', 1, 'key', outside)).toMatch(/not a source file/);
  await window.page.evaluate(
    (name) => (globalThis as any).stillframe.openDropped([new File([], name)]),
    outside,
  );
  await command('openRecent', outside);
  expect(await window.page.getByRole('tab').allInnerTexts()).toEqual(['shop.core.zst']);
});

test('the page can ask the contract’s queries, but cannot choose a baseline or close the trace', async () => {
  const errors = await window.page.evaluate(async () => {
    const port = await new Promise<MessagePort>((resolve) => {
      addEventListener('message', (event) => resolve(event.ports[0]), { once: true });
      (globalThis as any).stillframe.post({ t: 'q', m: 'connect', a: [1] });
    });
    const ask = (name: string) =>
      new Promise((resolve) => {
        port.onmessage = ({ data }) => resolve(data.e?.message ?? null);
        port.postMessage({ t: 'q', i: name, m: name, a: [null] });
      });
    return [await ask('setBaseline'), await ask('close'), await ask('info')];
  });
  expect(errors).toEqual([expect.stringContaining('not found'), expect.stringContaining('not found'), null]);
});

test('another page in the same window is not heard', async () => {
  const ownPage = window.page.url();
  await window.page.goto('about:blank');
  const arrived = await window.app.evaluateHandle(({ ipcMain }) => ({
    message: new Promise((resolve) => ipcMain.once('rpc', () => resolve(true))),
  }));
  await window.page.evaluate(() => (globalThis as any).stillframe.post({ t: 'q', m: 'close', a: [1] }));
  await arrived.evaluate(({ message }) => message);
  await window.page.goto(ownPage);
  await expect.poll(() => window.page.getByRole('tab').allInnerTexts()).toEqual(['shop.core.zst']);
});

test('new windows and navigation are refused', async () => {
  expect(await window.page.evaluate((to) => open(to), url)).toBeNull();
  const outcome = await window.app.evaluate(({ BrowserWindow }, to) => {
    const { webContents } = BrowserWindow.getAllWindows()[0];
    return new Promise((resolve) => {
      webContents.once('will-frame-navigate', (event) =>
        resolve([event.defaultPrevented, BrowserWindow.getAllWindows().length]),
      );
      void webContents.executeJavaScript(`location.href = ${JSON.stringify(to)}`);
    });
  }, url);
  expect(outcome).toEqual([true, 1]);
});
