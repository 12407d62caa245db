import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { attachedLog } from '../../fixtures/ghc.ts';
import { MAIN } from '../cli/run.ts';
import { canCapture, startCat } from '../engine/capture/running.ts';
import { run, setting, SLOW } from './setting.ts';

test.skipIf(process.platform === 'win32')(
  'paths with spaces, accents and a leading dash work in every command',
  SLOW,
  async () => {
    const { folder, file } = setting();
    const [core, exe, shared, source] = [
      '-mémoire #1 50%?.core',
      '-mon appli',
      '-à envoyer.stillframe',
      '-é s',
    ];
    vi.stubEnv('STILLFRAME_HOME', join(folder, '-bibliothèque #1 ?'));
    fs.renameSync(file, join(folder, core));
    fs.renameSync(join(folder, 'app'), join(folder, exe));
    fs.mkdirSync(join(folder, source));
    fs.writeFileSync(join(folder, '-durée 1'), 'main;work 3\n');
    async function answer(command: string, options: string[], ...operands: string[]) {
      const args = [MAIN, ...command.split(' '), '--json', ...options, '--', ...operands];
      const { status, stdout, stderr } = await run(process.execPath, args, { cwd: folder });
      expect(status, `${command}: ${stderr}`).toBe(0);
      return JSON.parse(stdout);
    }
    const found = ['--exe', exe, '--source', source, '--debug-dir', source];
    const [{ id }] = (await answer('objects', found, core)).objects;
    for (const command of ['summary', 'stacks', 'modules', 'heap']) await answer(command, found, core);
    await answer('retainers', [...found, '--id', id], core);
    await answer('inspect', found, core, id);
    await answer('diff', found, core, core);
    await answer('sql', found, core, 'SELECT 1');
    await answer('top', [], '-durée 1');
    fs.copyFileSync(attachedLog('hT.eventlog'), join(folder, '-journal é'));
    expect((await answer('timeline', [], '-journal é')).bands).not.toEqual([]);
    if (canCapture) {
      const { pid } = await startCat(join(folder, '-chat é'));
      const { core: captured } = await answer('capture', ['-o', '-prise é'], String(pid));
      expect(captured).toBe(join('-prise é', `core.${pid}`));
      const { modules } = await answer('modules', [], '-prise é');
      expect(modules[0]).toMatchObject({ name: '-chat é', file: expect.stringContaining('-prise é') });
    }
    await answer('note add', found, core, '-déjà vu');
    await answer('export', [...found, '-o', shared], core);
    await answer('note merge', found, core, shared);
    expect((await answer('note list', [], shared)).notes).toMatchObject([{ text: '-déjà vu' }]);
  },
);
