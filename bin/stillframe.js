#!/usr/bin/env node
const { existsSync } = require('fs');
const { join } = require('path');
const { findNode, NODE_VERSION, root, selectElectron } = require('./runtime.js');

const cli = join(root, 'out', 'main', 'cli.js');
const node = findNode();
const isCheckout = existsSync(join(root, 'scripts'));

/** @param {string} message */
function refuse(message) {
  console.error(`stillframe: ${message}`);
  process.exitCode = 1;
}

if (node === undefined) {
  const otherwise = isCheckout ? `, or run "npm run build" in ${root}` : ', or the packaged app.';
  refuse(`Node ${process.versions.node} is too old. Install Node ${NODE_VERSION} or later${otherwise}`);
} else if (!existsSync(cli)) {
  const remedy = isCheckout
    ? `Run "npm run build" in ${root}`
    : 'Install it again, with npm’s scripts allowed.';
  refuse(`not built yet. ${remedy}`);
} else if (node === process.execPath) {
  selectElectron();
  require('module').enableCompileCache();
  require(cli);
} else {
  require('./hand-over.js').handOver(node, process.argv.slice(1));
}
