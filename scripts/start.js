import { join } from 'node:path';
import { root } from '../bin/runtime.js';
import { hasDisplay, run, say } from './programs.js';
import { setUpWindow } from './setup.js';

const SAMPLE = join(root, 'assets', 'sample', 'shop.core.zst');

/** What stands in for the window when there is no display. */
const REPORT = [['summary'], ['stacks'], ['heap'], ['heap', '--tree']];

/**
 * Shows a file, or the sample, in the window or else in the terminal.
 * @param {string[]} args
 */
export function start(args) {
  const input = args.length > 0 ? args : [SAMPLE];
  /** @param {string[]} command */
  const stillframe = (command) =>
    // npm moves to the project's folder, but paths are relative to where the user typed them.
    run(['node', join(root, 'bin', 'stillframe.js'), ...command], { cwd: process.env.INIT_CWD });

  if (input.some((arg) => ['-h', '--help', '--version'].includes(arg))) return stillframe(input);
  if (hasDisplay()) {
    setUpWindow();
    return stillframe(input);
  }
  say('there is no display (DISPLAY and WAYLAND_DISPLAY are unset), so here is the analysis as text');
  for (const command of REPORT) {
    console.error(`\n$ stillframe ${command.join(' ')}`);
    stillframe([...command, ...input]);
  }
}
