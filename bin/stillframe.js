#!/usr/bin/env node
import { existsSync } from 'node:fs';
import { findNode, NODE_VERSION, root, selectElectron } from './runtime.js';

const cli = new URL('../out/main/cli.js', import.meta.url);
const node = findNode();

if (node === undefined) {
  console.error(
    `stillframe: Node ${process.versions.node} is too old. Install Node ${NODE_VERSION} or later, or run "npm run build" in ${root}`,
  );
  process.exitCode = 1;
} else if (!existsSync(cli)) {
  console.error(`stillframe: not built yet. Run "npm run build" in ${root}`);
  process.exitCode = 1;
} else if (node === process.execPath) {
  selectElectron();
  process.getBuiltinModule('node:module').enableCompileCache();
  await import(cli.href);
} else {
  const { handOver } = await import('./hand-over.js');
  handOver(node, process.argv.slice(1));
}
