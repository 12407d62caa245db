// Runs before each test file, so that no test sees the user's library of traces, or another file's.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll } from 'vitest';

const home = mkdtempSync(join(tmpdir(), 'stillframe-home-'));
process.env.STILLFRAME_HOME = home;
afterAll(() => rmSync(home, { recursive: true, force: true, maxRetries: 5 }));
