// node dying.ts FILE SIGNAL analyses a file, and sends itself the signal at the first sign of new work:
// while unpacking, or halfway through storing a stage that it has not died in before.
import { existsSync, writeFileSync } from 'node:fs';
import { ingest } from '../../../main/engine/ingest.ts';
import { TraceFile } from '../../../main/store/trace-file.ts';

const [file, signal] = process.argv.slice(2);

function dieOnceIn(phase: string): void {
  if (existsSync(`${file}.${phase}`)) return;
  writeFileSync(`${file}.${phase}`, '');
  process.kill(process.pid, signal);
}

const { commit } = TraceFile.prototype;
TraceFile.prototype.commit = function (stage, result) {
  // This is read after the stage's rows are written. With no cache, they are in the file by then.
  this.database.pragma('cache_size = 1');
  const columns = new Proxy(result.columns ?? {}, {
    ownKeys: (own) => (dieOnceIn(stage), Reflect.ownKeys(own)),
  });
  commit.call(this, stage, { ...result, columns });
};

await ingest({ file }, { onProgress: ({ phase }) => phase === 'Unpacking' && dieOnceIn('unpacking') });
