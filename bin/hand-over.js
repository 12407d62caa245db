const { spawn } = require('child_process');
const { constants } = require('os');

/**
 * Runs a program in this one's place, as nearly as an old Node can: same streams, signals and exit status.
 * @param {string} program
 * @param {string[]} args
 */
function handOver(program, args) {
  const child = spawn(program, args, { stdio: 'inherit' });
  for (const signal of /** @type {const} */ (['SIGINT', 'SIGTERM', 'SIGHUP'])) {
    process.on(signal, () => child.kill(signal));
  }
  child.on('exit', (status, signal) => {
    process.exitCode = signal ? 128 + constants.signals[signal] : status;
  });
}

module.exports = { handOver };
