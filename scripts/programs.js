// Running other programs from the project's scripts.
import { spawnSync } from 'node:child_process';
import { root } from '../bin/runtime.js';

/** Writes to stderr, so that stdout carries only results. @param {string} message */
export function say(message) {
  console.error(`stillframe: ${message}`);
}

/**
 * @param {string} message
 * @returns {never}
 */
export function fail(message) {
  say(message);
  process.exit(1);
}

/**
 * Runs a program in the project's folder. If it fails, so does this one, with the same status.
 * @param {string[]} command
 * @param {import('node:child_process').SpawnSyncOptions} [options]
 */
export function run([program, ...args], options) {
  const { status, error } = spawnSync(program, args, { cwd: root, stdio: 'inherit', ...options });
  if (error) fail(`cannot run ${program}: ${error.message}`);
  if (status !== 0) process.exit(status ?? 1);
}

/**
 * What a program prints, or undefined if it is missing or fails.
 * @param {string[]} command
 */
export function outputOf([program, ...args]) {
  const { status, stdout } = spawnSync(program, args, { cwd: root, encoding: 'utf8', maxBuffer: Infinity });
  return status === 0 ? stdout : undefined;
}

/** @param {string} program */
export function isOnPath(program) {
  return spawnSync(program, ['--help'], { stdio: 'ignore' }).error === undefined;
}

export function hasDisplay() {
  return process.platform !== 'linux' || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY);
}
