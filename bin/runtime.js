// Where to find a Node and an Electron that work. Everything in bin/ keeps to the syntax of Node 12.
const { existsSync, readdirSync } = require('fs');
const { delimiter, isAbsolute, join } = require('path');

const NODE_VERSION = 24;

const root = join(__dirname, '..');

/** Set-up fills these folders only where the machine's own Node, or Electron's own download, will not do. */
const privateNode = join(root, '.runtime', 'node');
const privateElectron = join(root, '.runtime', 'electron');

const NODE = process.platform === 'win32' ? 'node.exe' : 'node';
const BIN = process.platform === 'win32' ? '' : 'bin';

/** Version managers: the variable that names a folder, where the versions are in it, and what is below each. */
const MANAGERS = [
  ['NVM_DIR', 'versions/node', BIN],
  ['NVM_HOME', '', BIN],
  ['FNM_DIR', 'node-versions', `installation/${BIN}`],
  ['VOLTA_HOME', 'tools/image/node', BIN],
  ['HOME', '.nvm/versions/node', BIN],
  ['HOME', '.local/share/mise/installs/node', BIN],
  ['HOME', '.asdf/installs/nodejs', BIN],
];

/**
 * A Node that is recent enough: this one if possible. SQLite's binding crashes an older one outright.
 * @returns {string | undefined}
 */
function findNode() {
  if (parseInt(process.versions.node) >= NODE_VERSION) return process.execPath;
  const own = join(privateNode, BIN, NODE);
  if (existsSync(own)) return own;
  return [...(process.env.PATH || '').split(delimiter), ...managedFolders()]
    .filter((folder) => isAbsolute(folder))
    .map((folder) => join(folder, NODE))
    .find((node) => node !== process.execPath && existsSync(node) && isRecent(node));
}

function managedFolders() {
  return MANAGERS.flatMap(([variable, versions, below]) => {
    const home = process.env[variable];
    if (!home || !existsSync(join(home, versions))) return [];
    return readdirSync(join(home, versions))
      .filter((name) => majorOf(name) >= NODE_VERSION)
      .sort((a, b) => b.localeCompare(a, 'en', { numeric: true }))
      .map((name) => join(home, versions, name, below));
  });
}

/** @param {string} node */
function isRecent(node) {
  const { spawnSync } = require('child_process');
  return majorOf(spawnSync(node, ['--version'], { encoding: 'utf8' }).stdout || '') >= NODE_VERSION;
}

/** @param {string} version */
function majorOf(version) {
  return parseInt(version.replace(/^v/, ''));
}

/** Points the `electron` package, here and in child processes, at the private Electron if there is one. */
function selectElectron() {
  if (!process.env.ELECTRON_OVERRIDE_DIST_PATH && existsSync(privateElectron))
    process.env.ELECTRON_OVERRIDE_DIST_PATH = privateElectron;
}

module.exports = { NODE_VERSION, root, privateNode, privateElectron, findNode, selectElectron };
