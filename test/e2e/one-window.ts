// The window that all the tests of a file share.
import type { ElectronApplication, Page } from 'playwright-core';
import { afterAll, afterEach, beforeAll, expect } from 'vitest';
import { launch } from './window.ts';

export let app: ElectronApplication;
export let page: Page;
let errors: string[];

async function start(args: string[]) {
  ({ app, page, errors } = await launch({ args }));
}

/** Keeps it open while the file runs. A test fails if the page reports an error meanwhile. */
export function useOneWindow(args: () => string[] = () => []) {
  beforeAll(() => start(args()));
  afterEach(() => expect(errors.splice(0)).toEqual([]));
  afterAll(() => app.close());
}

export async function restart() {
  await app.close();
  await start([]);
}
