// Windows on one display share its keyboard focus and clipboard. On a machine without a display, each test file
// therefore gets a virtual one of its own, so that several files can run at once.
import { execFileSync, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { afterAll } from 'vitest';

const folder = mkdtempSync(join(tmpdir(), 'stillframe-display-'));
const authority = join(folder, 'Xauthority');
const cookie = randomBytes(16).toString('hex');

function authorise(display: string) {
  execFileSync('xauth', ['-f', authority], { input: `add ${display} . ${cookie}\n`, stdio: 'pipe' });
}

// The server takes the cookie under any display's name, but a client looks it up under the real one.
authorise(':0');
const options = '-displayfd 1 -screen 0 1600x1000x24 -nolisten tcp -noreset'.split(' ');
const server = spawn('Xvfb', [...options, '-auth', authority], { stdio: ['ignore', 'pipe', 'ignore'] });
const exited = once(server, 'exit');
afterAll(async () => {
  server.kill();
  await exited;
  rmSync(folder, { recursive: true });
});

// Xvfb picks a free display, prints its number once it is ready, and closes the pipe.
const number = (await text(server.stdout)).trim();
if (number === '') throw new Error('Xvfb did not start. Run "npm run setup".');
authorise(`:${number}`);
Object.assign(process.env, { DISPLAY: `:${number}`, XAUTHORITY: authority });
