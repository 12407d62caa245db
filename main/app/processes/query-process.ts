// A utility process that answers one tab's queries about a trace.
import { createBirpc } from 'birpc';
import type { MessagePortMain } from 'electron';
import { flushCompileCache } from 'node:module';
import type { TraceQueries } from '../../../shared/contract.ts';
import { type SentQueries, sliceSender } from '../../../shared/flame/known-items.ts';
import type { SourceSettings } from '../../../shared/source/location.ts';
import { type OpenTrace, openTrace } from '../../engine/engine.ts';
import { loadEveryFormat } from '../../engine/original.ts';
import type { QueryOrder } from './messages.ts';

function serve(queries: TraceQueries, port: MessagePortMain): void {
  const send = sliceSender();
  const sent: SentQueries = { ...queries, flameSlice: (query) => send(queries.flameSlice(query)) };
  createBirpc(sent, {
    post: (message) => port.postMessage(message),
    on: (listener) => void port.on('message', ({ data }) => listener(data)),
    bind: 'functions',
  });
  port.start();
}

function takeOrders(tracePath: string): void {
  let sources: SourceSettings = { folders: [], mappings: [], choices: {} };
  const opening = openTrace(tracePath, () => sources);
  const obey = (trace: OpenTrace, order: QueryOrder, ports: MessagePortMain[]): void => {
    if (order.kind === 'sources') sources = order.sources;
    // The page gets the contract's queries alone: it must not name a file, or close the trace.
    else if (order.kind === 'connect') serve(trace.own.queries, ports[0]);
    else {
      trace.setBaseline(order.tracePath);
      process.parentPort.postMessage(null);
    }
  };
  process.parentPort.on('message', ({ data, ports }) => {
    void opening.then((trace) => obey(trace, data as QueryOrder, ports));
  });
}

function die(error: unknown): void {
  console.error(error);
  process.exit(1);
}

process.on('unhandledRejection', die).on('uncaughtException', die);
process.parentPort.once('message', ({ data }) => takeOrders(data as string));
// It starts before it is needed, so it has time for every format. Being killed, it would write no cache at exit.
void loadEveryFormat().then(() => flushCompileCache());
