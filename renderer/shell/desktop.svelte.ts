import { createBirpc, type BirpcReturn } from 'birpc';
import { SvelteMap } from 'svelte/reactivity';
import type { TraceQueries, TraceSource } from '../../shared/contract.ts';
import type { DesktopBridge, DesktopCommands, DesktopEvents, DesktopState } from '../../shared/desktop.ts';
import type { Trace } from '../trace/trace.svelte.ts';

/** Dialogs stay open, and large heaps are searched, for as long as they need. */
const NO_TIMEOUT = -1;

export interface Connection {
  source: TraceSource;
  /** Fails the calls that are still waiting. */
  close: () => void;
}

/** The main process, as the page sees it. */
export class Desktop {
  state: DesktopState = $state.raw({ tabs: [], activeTab: null, recents: [] });
  /** The tabs that can answer queries, for the tools in the tab bar. */
  readonly traces = new SvelteMap<number, Trace>();
  readonly commands: BirpcReturn<DesktopCommands, DesktopEvents>;
  readonly openDropped: (files: File[]) => void;

  constructor({ post, on, openDropped }: DesktopBridge<File>) {
    this.openDropped = openDropped;
    this.commands = createBirpc<DesktopCommands, DesktopEvents>(
      { stateChanged: (state) => void (this.state = state) },
      { post, on, timeout: NO_TIMEOUT },
    );
  }

  async load(): Promise<void> {
    this.state = await this.commands.state();
  }

  /** Opens a direct line to a tab's query process. Calls made before its port arrives wait for it. */
  connect(tab: number, connection: number): Connection {
    const { promise: port, resolve } = Promise.withResolvers<MessagePort>();
    const receive = (event: MessageEvent): void => {
      if (event.source === window && event.data === connection) resolve(event.ports[0]);
    };
    window.addEventListener('message', receive);
    void this.commands.connect(tab);

    const source = createBirpc<TraceQueries>(
      {},
      {
        post: (message) => port.then((open) => open.postMessage(message)),
        on: (listener) => void port.then((open) => (open.onmessage = ({ data }) => listener(data))),
        timeout: NO_TIMEOUT,
      },
    );
    const close = (): void => {
      window.removeEventListener('message', receive);
      source.$close(new Error('The trace is no longer open.'));
      void port.then((open) => open.close());
    };
    return { source, close };
  }
}
