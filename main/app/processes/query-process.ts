// A utility process that answers one tab's queries about the trace named by its argument.
import { createBirpc } from 'birpc';
import type { MessagePortMain } from 'electron';
import type { SourceSettings } from '../../../shared/source.ts';
import { openTrace } from '../../engine/engine.ts';
import type { QueryOrder } from './messages.ts';

let sources: SourceSettings = { folders: [], mappings: [], choices: {} };
const trace = openTrace(process.argv[2], () => sources);
// The page gets the contract's queries alone: it must not name a file, or close the trace.
const { queries } = trace.own;

function setBaseline(tracePath: string | null): void {
  trace.setBaseline(tracePath);
  process.parentPort.postMessage(null);
}

function serve(port: MessagePortMain): void {
  createBirpc(queries, {
    post: (message) => port.postMessage(message),
    on: (listener) => void port.on('message', ({ data }) => listener(data)),
    bind: 'functions',
  });
  port.start();
}

process.on('unhandledRejection', (error) => {
  console.error(error);
  process.exit(1);
});
process.parentPort.on('message', ({ data, ports }) => {
  const order = data as QueryOrder;
  if (order.kind === 'sources') sources = order.sources;
  else if (order.kind === 'baseline') setBaseline(order.tracePath);
  else serve(ports[0]);
});
