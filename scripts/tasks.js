// What the npm scripts do: `node scripts/tasks.js TASK [ARGS]`. Each sets the machine up first.
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../bin/runtime.js';
import { fail, hasDisplay, run, say } from './programs.js';
import { installDependencies, setUpNode, setUpWindow } from './setup.js';
import { start } from './start.js';

const SOURCE_FOLDERS = ['shared', 'main', 'renderer'];
const BUILD_INPUTS = ['package.json', 'package-lock.json', 'electron.vite.config.ts', 'svelte.config.js'];
const BUILD_OUTPUTS = ['out/main/cli.js', 'out/renderer/index.html'];
/** What `npm test` runs. `packaging` and `versions` need registries, so they have scripts of their own. */
const OFFLINE_PROJECTS = ['--project=unit', '--project=e2e'];

/** @type {Record<string, (args: string[]) => void>} */
const tasks = {
  setup: setUpWindow,
  build,
  prepare() {
    if (!existsSync(join(root, 'node_modules', 'electron-vite'))) installDependencies();
    buildIfStale();
  },
  start(args) {
    buildIfStale();
    start(args);
  },
  test(args) {
    build();
    const chosen = args.join(' ').match(/--project[ =]\S+/g);
    if (!chosen?.every((option) => /(unit|versions)$/.test(option))) setUpWindow();
    run([...tool('vitest'), 'run', ...(chosen ? [] : OFFLINE_PROJECTS), ...args]);
  },
  bench(args) {
    buildIfStale();
    runWithWindow(['node', 'test/bench/main.ts', ...args]);
  },
  package(args) {
    buildIfStale();
    setUpWindow();
    run([...tool('electron-builder'), '--publish', 'never', ...electronOverride(), ...args]);
  },
  format() {
    run([...tool('prettier'), '--write', '--log-level', 'warn', '.']);
  },
  lint() {
    run([...tool('prettier'), '--check', '.']);
    run([...tool('eslint'), '--max-warnings', '0']);
    run([...tool('dependency-cruiser', 'depcruise'), ...SOURCE_FOLDERS]);
  },
  check() {
    for (const config of ['tsconfig.shared.json', 'tsconfig.json', 'tsconfig.scripts.json']) {
      run([...tool('typescript', 'tsc'), '--project', config]);
    }
    run([...tool('svelte-check'), '--workspace', 'renderer', '--fail-on-warnings']);
  },
};

/**
 * The command for a dependency's program. Its script is run directly, which needs no shell on Windows.
 * @param {string} dependency
 */
function tool(dependency, program = dependency) {
  const folder = join(root, 'node_modules', dependency);
  const { bin } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  return ['node', join(folder, bin[program] ?? bin)];
}

function build() {
  say('building');
  run([...tool('electron-vite'), 'build', '--logLevel', 'warn']);
}

function buildIfStale() {
  /** @param {string} path */
  const changedAt = (path) => statSync(join(root, path), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  const sources = SOURCE_FOLDERS.flatMap((folder) =>
    ['.', ...readdirSync(join(root, folder), { recursive: true, encoding: 'utf8' })].map((path) =>
      join(folder, path),
    ),
  );
  const builtAt = Math.min(...BUILD_OUTPUTS.map(changedAt));
  if ([...sources, ...BUILD_INPUTS].some((path) => changedAt(path) > builtAt)) build();
}

/** @param {string[]} command */
function runWithWindow(command) {
  setUpWindow();
  run(
    hasDisplay()
      ? command
      : ['xvfb-run', '--auto-servernum', '--server-args=-screen 0 1600x1000x24', ...command],
  );
}

/** Left to itself, electron-builder downloads the version in package.json. */
function electronOverride() {
  const folder = process.env.ELECTRON_OVERRIDE_DIST_PATH;
  if (!folder) return [];
  const version = readFileSync(join(folder, 'version'), 'utf8').trim();
  return [`--config.electronDist=${folder}`, `--config.electronVersion=${version}`];
}

const [name, ...args] = process.argv.slice(2);
if (!Object.hasOwn(tasks, name)) fail(`the tasks are ${Object.keys(tasks).join(', ')}`);
// npm runs `prepare` when it packs, or installs from git. The build needs no newer Node, so none is fetched.
if (name !== 'prepare') setUpNode();
tasks[name](args);
