import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { root } from '../../bin/runtime.js';
import { makeProject } from './project.ts';

test('the boundary check reports each kind of violation, in Svelte files too, and nothing else', () => {
  const { folder } = makeProject({
    'node_modules/electron/index.js': '',
    'shared/plain.ts': 'export const plain = 1;',
    'shared/node.ts': `import 'node:fs';`,
    'main/store/library.ts': `import '../../shared/plain.ts'; export type Library = 1;`,
    'main/store/schema.ts': '',
    'main/app/allowed.ts': `import 'electron'; import '../store/library.ts';`,
    'main/cli/electron.ts': `import 'electron';`,
    'main/cli/store.ts': `import '../store/schema.ts';`,
    'main/analysis/types.ts': `import type { Library } from '../store/library.ts'; export type A = Library;`,
    'main/engine/a.ts': `import './b.ts';`,
    'main/engine/b.ts': `import './a.ts';`,
    'main/stray/file.ts': `import '../../shared/plain.ts';`,
    'renderer/Allowed.svelte': `<script lang="ts">import { plain } from '../shared/plain.ts';</script>{plain}`,
    'renderer/Main.svelte': `<script lang="ts">import '../main/store/schema.ts';</script>`,
    'renderer/node.ts': `import 'node:fs';`,
  });
  const cruiser = join(root, 'node_modules/dependency-cruiser/bin/dependency-cruiser.mjs');
  const options = ['--config', join(root, '.dependency-cruiser.js'), '--output-type', 'json'];
  const { stdout } = spawnSync(process.execPath, [cruiser, ...options, 'shared', 'main', 'renderer'], {
    cwd: folder,
    encoding: 'utf8',
  });

  const found = JSON.parse(stdout).summary.violations.map(({ from, rule }) => `${from}: ${rule.name}`);
  expect(found.filter((line) => !line.endsWith('every import resolves')).sort()).toEqual([
    'main/analysis/types.ts: layer main/analysis/',
    'main/cli/electron.ts: Electron only in main/app',
    'main/cli/store.ts: layer main/cli/',
    'main/engine/a.ts: no cycles',
    'main/stray/file.ts: every file is in a layer',
    'renderer/Main.svelte: layer renderer/',
    'renderer/node.ts: no Node in the renderer',
    'shared/node.ts: shared stands alone',
  ]);
});
