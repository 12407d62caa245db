// The main process's side of the utility processes.
import { MessageChannelMain, type MessagePortMain, type UtilityProcess } from 'electron';
import type { SourceSettings } from '../../../shared/source/location.ts';
import { deathOf, fork, kill } from './fork.ts';
import { sweepLibrary } from './library.ts';
import type { IngestOrder, IngestReport, QueryOrder } from './messages.ts';

export interface Job {
  /** Ends the process. Its listener hears nothing more. */
  stop(): void;
}

export interface QueryServer extends Job {
  id: number;
  tracePath: string;
  setSources(sources: SourceSettings): void;
  /** Resolves once queries answer for it, and never if the process ends first. */
  setBaseline(tracePath: string | null): Promise<void>;
  connect(): MessagePortMain;
  /** Replaces the process by one with the same settings. Its ports are dead afterwards. */
  restart(): void;
}

/** The last report is always `done` or `failed`, unless the job is stopped. */
export function startIngest(order: IngestOrder, onReport: (report: IngestReport) => void): Job {
  const child = fork('ingest-process.js', 'Stillframe ingest');
  let listening = true;
  let finished = false;
  const stop = (): void => {
    listening = false;
    kill(child);
  };

  child.on('message', (report: IngestReport) => {
    if (!listening) return;
    finished = report.kind === 'done' || report.kind === 'failed';
    if (finished) stop();
    onReport(report);
  });
  child.once('exit', (code) => {
    if (!finished) sweepLibrary();
    if (listening) onReport({ kind: 'failed', problem: { message: deathOf('The analysis', code) } });
  });
  child.postMessage(order);
  return { stop };
}

export const OPENING = { kind: 'analysing', progress: { phase: 'Opening', fraction: null } } as const;

let lastServerId = 0;

const forkQueries = (): UtilityProcess => fork('query-process.js', 'Stillframe queries');

/** A query process that starts beside an analysis, to be ready when that has something to show. */
export class SpareProcess {
  #child: UtilityProcess | null = null;

  start(): void {
    if (this.#child) return;
    const child = (this.#child = forkQueries());
    child.once('exit', () => this.#child === child && (this.#child = null));
  }

  take(): UtilityProcess {
    const child = this.#child ?? forkQueries();
    this.#child = null;
    return child;
  }

  stop(): void {
    if (this.#child) kill(this.take());
  }
}

export function startQueryServer(tracePath: string, spare: SpareProcess, onDeath: () => void): QueryServer {
  const awaited: (() => void)[] = [];
  const start = (): UtilityProcess => {
    const started = spare.take();
    started.postMessage(tracePath);
    return started.on('message', () => awaited.shift()?.()).once('exit', onDeath);
  };
  let child = start();
  const told: { sources?: SourceSettings; baseline?: string | null } = {};
  const send = (order: QueryOrder, ports?: MessagePortMain[]): void => child.postMessage(order, ports);
  const server: QueryServer = {
    id: ++lastServerId,
    tracePath,
    setSources: (sources) => send({ kind: 'sources', sources: (told.sources = sources) }),
    setBaseline: (baseline) =>
      new Promise((resolve) => {
        awaited.push(resolve);
        send({ kind: 'baseline', tracePath: (told.baseline = baseline) });
      }),
    connect() {
      const { port1, port2 } = new MessageChannelMain();
      send({ kind: 'connect' }, [port1]);
      return port2;
    },
    restart() {
      server.stop();
      child = start();
      const unanswered = awaited.splice(0);
      if (told.sources) server.setSources(told.sources);
      void server.setBaseline(told.baseline ?? null).then(() => unanswered.forEach((resolve) => resolve()));
    },
    stop: () => kill(child.off('exit', onDeath).removeAllListeners('message')),
  };
  return server;
}
