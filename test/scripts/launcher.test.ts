import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { makeProject, OLD_NODE, REAL_NODE, shell } from './project.ts';

const CLI = `
  const { argv, env, pid, versions } = process;
  console.log(JSON.stringify({ args: argv.slice(2), pid, node: versions.node, electron: env.ELECTRON_OVERRIDE_DIST_PATH }));
  process.exitCode = 2;`;

describe.skipIf(process.platform === 'win32')('bin/stillframe.js', () => {
  test('runs the command line in its own process, and points it at the private Electron', () => {
    const { folder, run } = makeProject({ 'out/main/cli.js': CLI, '.runtime/electron/electron': '' });
    const { stdout, status, pid } = run(['bin/stillframe.js', 'heap', 'a b']);
    expect(JSON.parse(stdout)).toMatchObject({
      args: ['heap', 'a b'],
      pid,
      electron: join(folder, '.runtime/electron'),
    });
    expect(status).toBe(2);
  });

  test('hands over from an old Node to the private one, with arguments and exit status', () => {
    const { run } = makeProject({ 'out/main/cli.js': CLI, '.runtime/node/bin/node': REAL_NODE });
    const { stdout, status } = run(['bin/stillframe.js', 'heap', 'a b'], { pretend: OLD_NODE });
    expect(JSON.parse(stdout)).toMatchObject({ args: ['heap', 'a b'], node: process.versions.node });
    expect(status).toBe(2);
  });

  test.each([
    ['later on PATH', 'new/node'],
    ['of nvm', '.nvm/versions/node/v24.12.0/bin/node'],
  ])('finds a recent Node %s, past an old one', (_, node) => {
    const { folder, run } = makeProject({
      'out/main/cli.js': CLI,
      'old/node': shell('echo v22.1.0'),
      '.nvm/versions/node/v9.0.0/bin/node': shell('echo v9.0.0'),
      [node]: REAL_NODE,
    });
    const env = { HOME: folder, PATH: `${folder}/old:${folder}/new` };
    const { stdout } = run(['bin/stillframe.js'], { pretend: OLD_NODE, env });
    expect(JSON.parse(stdout)).toMatchObject({ node: process.versions.node });
  });

  test('says in one line what to install when there is only an old Node', () => {
    const result = makeProject({ 'out/main/cli.js': CLI }).run(['bin/stillframe.js'], { pretend: OLD_NODE });
    expect(result).toMatchObject({ status: 1, stdout: '' });
    expect(result.stderr).toMatch(/^stillframe: Node 20\.1\.0 is too old\. Install Node 24.*\n$/);
  });

  test('says so when the project is not built', () => {
    const { status, stderr } = makeProject({}).run(['bin/stillframe.js']);
    expect(stderr).toMatch(/^stillframe: not built yet\. Run "npm run build".*\n$/);
    expect(status).toBe(1);
  });
});
