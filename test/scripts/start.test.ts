import { utimesSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { makeProject, REAL_NODE, shell } from './project.ts';

function startProject() {
  const { folder, run } = makeProject({
    'package-lock.json': '{"packages": {}}',
    'node_modules/electron/path.txt': 'electron',
    'node_modules/electron-vite/package.json': '{"bin": {"electron-vite": "build.js"}}',
    'node_modules/electron-vite/build.js': 'console.error("ran the build")',
    'path/node': REAL_NODE,
    'path/fc-list': shell('echo DejaVuSans.ttf'),
    'shared/a.ts': '',
    'main/a.ts': '',
    'renderer/views/A.svelte': '',
    'out/main/cli.js': 'console.log(JSON.stringify([process.cwd(), ...process.argv.slice(2)]))',
    'out/renderer/index.html': '',
  });
  function start(args: string[], env = {}) {
    const { stdout, stderr } = run(['scripts/tasks.js', 'start', ...args], { env });
    return {
      stderr,
      calls: stdout
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line)),
    };
  }
  return { folder, start };
}

describe.runIf(process.platform === 'linux')('npm start', () => {
  test('opens a file in the window, from the folder where it was typed', () => {
    const { folder, start } = startProject();
    const typedIn = join(folder, 'main');
    const { calls } = start(['my core', '--exe', 'app'], { DISPLAY: ':0', INIT_CWD: typedIn });
    expect(calls).toEqual([[typedIn, 'my core', '--exe', 'app']]);
  });

  test('with no display, says why and prints the analysis of the sample', () => {
    const { folder, start } = startProject();
    const { calls, stderr } = start([]);
    expect(stderr).toContain('there is no display');
    expect(calls[0]).toEqual([folder, 'summary', join(folder, 'assets/sample/shop.core.zst')]);
    expect(calls).toContainEqual([folder, 'stacks', join(folder, 'assets/sample/shop.core.zst')]);
  });

  test('builds only when a source is newer than the build', () => {
    const { folder, start } = startProject();
    expect(start([]).stderr).not.toContain('ran the build');
    const later = new Date(Date.now() + 60_000);
    utimesSync(join(folder, 'renderer/views/A.svelte'), later, later);
    expect(start([]).stderr).toContain('ran the build');
  });
});
