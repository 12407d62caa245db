// `node speedscope-import.ts PACKAGE FILE`: runs speedscope's importer without its page, and prints the total weight.
import { readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, join } from 'node:path';
import { runInThisContext } from 'node:vm';

const [folder, file] = process.argv.slice(2);
const release = join(folder, 'dist/release');
const bundle = readFileSync(
  join(
    release,
    readdirSync(release).find((name) => /^speedscope-.*\.js$/.test(name))!,
  ),
  'utf8',
);

// The package is one minified script that draws the page. Its modules are defined before that starts.
const [, importer] = /(\w+)=\{\};[\w$]+\(\1,\{importFromFileSystemDirectoryEntry/.exec(bundle)!;
const [, initialise] = new RegExp(String.raw`\(([\w$]+)\(\),${importer}\)`).exec(bundle)!;
const definitionsEnd = bundle.indexOf('});', bundle.indexOf(`var ${initialise}=`)) + 3;
const definitions = bundle.slice(bundle.indexOf('{') + 1, definitionsEnd);
const load = runInThisContext(`(require) => { ${definitions}; ${initialise}(); return ${importer}; }`);

Object.assign(globalThis, { window: globalThis });
console.log = console.warn = () => {};
const bytes = readFileSync(file);
const group = await load(createRequire(import.meta.url)).importProfilesFromArrayBuffer(
  basename(file),
  bytes.buffer,
);
process.stdout.write(JSON.stringify({ total: group.profiles[0].getTotalNonIdleWeight() }));
