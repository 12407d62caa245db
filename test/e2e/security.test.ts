// Everything here is aimed at a server and files that the test made itself.
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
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
  expect(settings).toMatchObject({ sandbox: true, contextIsolation: true, spelling: false });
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
