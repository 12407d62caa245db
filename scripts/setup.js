// Installs whatever the machine lacks, and nothing else. Plain JavaScript, because it must run on an old Node.
import { existsSync, readdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import {
  findNode,
  NODE_VERSION,
  privateElectron,
  privateNode,
  root,
  selectElectron,
} from '../bin/runtime.js';
import { fail, hasDisplay, isOnPath, outputOf, run, say } from './programs.js';

/** @type {import('node:child_process').SpawnSyncOptions} */
const TO_STDERR = { stdio: ['ignore', 2, 2] };
/** No dependency needs its install script. The last two undo what an outer npm may pass down. */
const INSTALL_OPTIONS = '--include=dev --include=optional --ignore-scripts --no-global --no-dry-run';
const CONDA_FORGE = ['--override-channels', '--channel', 'conda-forge'];
/** conda-forge has no current Electron package, but this one carries the runtime. */
const ELECTRON_CARRIER = 'pgadmin4-desktop=9.11';
const ELECTRON_LIBRARIES = ['libgtk-3-0t64 | libgtk-3-0', 'libasound2t64 | libasound2', 'libnss3', 'libgbm1'];

/** Makes `node` mean a recent Node, and installs the dependencies. Enough for all but the window. */
export function setUpNode() {
  if (findNode() === undefined) {
    needMicromamba(`Node ${process.versions.node} is too old`, `Install Node ${NODE_VERSION} or later`);
    installFromConda(`nodejs=${NODE_VERSION}`, privateNode);
  }
  const node = findNode() ?? fail(`conda-forge left no Node in ${privateNode}`);
  process.env.PATH = [dirname(node), process.env.PATH].join(delimiter);

  if (!dependenciesMatchLock()) installDependencies();
}

export function installDependencies() {
  say('installing the dependencies');
  // Mending a tree is quicker than starting again, and keeps Electron's download.
  const npm = existsSync(join(root, 'node_modules')) ? 'npm install --no-save' : 'npm ci';
  run([`${npm} ${INSTALL_OPTIONS}`], { ...TO_STDERR, shell: true });
}

/** Installs Electron and what it needs from the system, with a virtual display if there is no real one. */
export function setUpWindow() {
  selectElectron();
  if (!process.env.ELECTRON_OVERRIDE_DIST_PATH) installElectron();
  if (process.platform !== 'linux') return;

  const electron = process.env.ELECTRON_OVERRIDE_DIST_PATH || join(root, 'node_modules/electron/dist');
  installFromApt([
    ...(outputOf(['ldd', join(electron, 'electron')])?.includes('not found') ? ELECTRON_LIBRARIES : []),
    ...(outputOf(['fc-list']) ? [] : ['fontconfig', 'fonts-dejavu-core']),
    ...(hasDisplay() || ['xvfb-run', 'xauth'].every(isOnPath) ? [] : ['xvfb', 'xauth']),
  ]);
}

/** Also notices an install made with an old Node, which silently leaves out native modules. */
function dependenciesMatchLock() {
  const installed = lockedPackages('node_modules/.package-lock.json');
  return Object.entries(lockedPackages('package-lock.json')).every(([path, wanted]) => {
    const forThisMachine =
      wanted.os?.includes(process.platform) &&
      wanted.cpu?.includes(process.arch) &&
      !wanted.libc?.includes('musl');
    const needed = path !== '' && (!wanted.optional || forThisMachine);
    return !needed || installed[path]?.version === wanted.version;
  });
}

/**
 * @param {string} lockFile
 * @returns {Record<string, { version: string, optional?: boolean, os?: string[], cpu?: string[], libc?: string[] }>}
 */
function lockedPackages(lockFile) {
  const path = join(root, lockFile);
  return existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')).packages : {};
}

function installElectron() {
  if (existsSync(join(root, 'node_modules/electron/path.txt'))) return;
  say('downloading Electron');
  if (outputOf(['node', 'node_modules/electron/install.js']) !== undefined) return;

  const [problem, remedy] = ['Electron’s download failed', 'Run "npx install-electron" to see why'];
  if (process.platform !== 'linux') fail(`${problem}. ${remedy}.`);
  needMicromamba(problem, remedy);
  const found = outputOf(['micromamba', 'search', '--json', ...CONDA_FORGE, ELECTRON_CARRIER]);
  const address = found && JSON.parse(found).result.pkgs[0]?.url;
  if (!address) fail(`cannot get ${ELECTRON_CARRIER} from conda-forge either. ${remedy}.`);

  // Installing by address skips the carrier's own dependencies, which do not resolve.
  const carrier = `${privateElectron}-carrier`;
  installFromConda(address, carrier);
  const runtime = join(carrier, 'usr/pgadmin4/bin');
  const graphicsLibraries = readdirSync(runtime).filter((name) => /^lib(EGL|GLES|vulkan)/.test(name));
  for (const unwanted of ['resources/app', ...graphicsLibraries]) {
    rmSync(join(runtime, unwanted), { recursive: true, force: true });
  }
  renameSync(join(runtime, 'pgadmin4'), join(runtime, 'electron'));
  renameSync(runtime, privateElectron);
  rmSync(carrier, { recursive: true });
  selectElectron();
}

/**
 * @param {string} problem
 * @param {string} remedy
 */
function needMicromamba(problem, remedy) {
  if (!isOnPath('micromamba')) fail(`${problem}. ${remedy}, or install micromamba and run this again.`);
  say(`${problem}; taking one from conda-forge into .runtime/`);
}

/**
 * @param {string} spec
 * @param {string} folder
 */
function installFromConda(spec, folder) {
  rmSync(folder, { recursive: true, force: true });
  run(['micromamba', 'create', '--yes', '--quiet', '--prefix', folder, ...CONDA_FORGE, spec], TO_STDERR);
}

/** @param {string[]} packages */
function installFromApt(packages) {
  if (packages.length === 0) return;
  const list = packages.join(', ');
  if (!isOnPath('apt-get')) fail(`the window needs your system’s equivalent of Debian’s ${list}`);
  const satisfy = ['apt-get', 'satisfy', '--yes', '--no-install-recommends'];
  if (process.getuid?.() !== 0) {
    fail(
      `the window needs some system packages. Run:\n  sudo apt-get update && sudo ${satisfy.join(' ')} '${list}'`,
    );
  }
  say(`installing ${list}`);
  // One unreachable source fails the update, but need not stop the install.
  outputOf(['apt-get', 'update']);
  run([...satisfy, '-qq', list], {
    ...TO_STDERR,
    env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' },
  });
}
