import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Preferences } from '../../../main/app/preferences.ts';

const fileNamed = (name: string) => join(process.env.STILLFRAME_HOME!, name);
const trace = (file: string) => ({
  request: { file, exe: `${file}.exe` },
  sources: { folders: ['/src'], mappings: [{ from: 'main', to: '/work' }], choices: { key: '/src/A.hs' } },
});

test('keeps traces with their options, newest first and each once', async () => {
  const path = fileNamed('kept.json');
  const preferences = await Preferences.load(path);
  for (const file of ['/a', '/b', '/c', '/a']) preferences.remember(trace(file));
  preferences.forget('/b');
  preferences.change({ editor: '/bin/editor', theme: 'dark' });
  await preferences.saved();

  const loaded = await Preferences.load(path);
  expect(loaded.files).toEqual(['/a', '/c']);
  expect(loaded.recall('/c')).toEqual(trace('/c'));
  expect(loaded.settings).toEqual({ editor: '/bin/editor', theme: 'dark', symbolFolders: [] });
});

test.each(['{"edit', '{"editor":null,"traces":[{"request":7}]}'])('starts afresh from %s', async (text) => {
  const path = fileNamed('damaged.json');
  writeFileSync(path, text);
  expect((await Preferences.load(path)).files).toEqual([]);
});
