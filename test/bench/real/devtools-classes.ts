// `node devtools-classes.ts DEVTOOLS FILE`: the class summary that Chrome DevTools' engine makes of a snapshot, as JSON.
import { createReadStream, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';

const [installed, file] = process.argv.slice(2);
const inBundle = (name: string) =>
  pathToFileURL(resolve(installed, 'node_modules/chrome-devtools-mcp/out/Default/gen/src/third_party', name))
    .href;

process.env.CHROME_DEVTOOLS_MCP_NO_USAGE_STATISTICS = '1';
const { DevTools } = await import(inBundle('index.js'));
const { HeapSnapshotProxy, HeapSnapshotModel } = DevTools.HeapSnapshotModel;

const engine = new HeapSnapshotProxy.HeapSnapshotWorkerProxy(
  () => {},
  DevTools.Common.Console.Console.instance(),
  inBundle('devtools-heap-snapshot-worker.js'),
);
const { promise: loaded, resolve: onLoad } = Promise.withResolvers<any>();
const input = engine.createLoader(1, onLoad);
for await (const text of createReadStream(file, { encoding: 'utf8', highWaterMark: 2 ** 20 }))
  await input.write(text);
await input.close();

const classes: any[] = Object.values(
  await (await loaded).aggregatesWithFilter(new HeapSnapshotModel.NodeFilter()),
);
const rows = classes.map(({ name, count, self, maxRet }) => ({ name, count, bytes: self, retained: maxRet }));
writeFileSync(1, JSON.stringify({ rows }));
process.exit(0);
