// Runs the utility process named by DYING_ENTRY, and kills it in the middle of the work that DYING_IN names:
// `unpacking`, `export`, or the number of stages before the one that it is storing.
import fs from 'node:fs';
import { createRequire } from 'node:module';

const { DYING_ENTRY, DYING_IN } = process.env;
const require = createRequire(DYING_ENTRY);
const dieIn = (phase) => phase === DYING_IN && process.kill(process.pid, 'SIGKILL');

let stages = 0;
const post = process.parentPort.postMessage.bind(process.parentPort);
process.parentPort.postMessage = (report) => {
  if (report.kind === 'stage') stages++;
  if (report.progress?.phase === 'Unpacking') dieIn('unpacking');
  post(report);
};

const { prototype } = require('better-sqlite3');
const { transaction } = prototype;
prototype.transaction = function (write) {
  // With no cache, what is not yet committed is in the file all the same.
  this.pragma('cache_size = 1');
  return transaction.call(this, (...args) => {
    const result = write(...args);
    dieIn(String(stages));
    return result;
  });
};

const { renameSync } = fs;
fs.renameSync = (...paths) => (dieIn('export'), renameSync(...paths));

require(DYING_ENTRY);
