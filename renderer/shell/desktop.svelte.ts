import { createBirpc, type BirpcReturn } from 'birpc';
import { SvelteMap } from 'svelte/reactivity';
import type { ActionId } from '../../shared/desktop/actions.ts';
import type {
  DesktopBridge,
  DesktopCommands,
  DesktopEvents,
  DesktopState,
} from '../../shared/desktop/commands.ts';
import type { Trace } from '../trace/trace.svelte.ts';
import { Connection, NO_TIMEOUT } from './connection.svelte.ts';

/** The main process, as the page sees it. */
export class Desktop {
  state: DesktopState = $state.raw({
    tabs: [],
    activeTab: null,
    recents: [],
    settings: { theme: 'system', editor: null, symbolFolders: [] },
  });
  /** The dialog that is open, of those that belong to no trace. */
  dialog: 'palette' | 'shortcuts' | 'settings' | null = $state(null);
  /** Told what is chosen from the menu bar. */
  onaction: ((id: ActionId) => void) | undefined;
  /** The tabs that can answer queries, for the tools in the tab bar. */
  readonly traces = new SvelteMap<number, Trace>();
  readonly commands: BirpcReturn<DesktopCommands, DesktopEvents>;
  readonly openDropped: (files: File[]) => void;

  constructor({ post, on, openDropped }: DesktopBridge<File>) {
    this.openDropped = openDropped;
    this.commands = createBirpc<DesktopCommands, DesktopEvents>(
      { stateChanged: (state) => void (this.state = state), actionChosen: (id) => this.onaction?.(id) },
      { post, on, timeout: NO_TIMEOUT },
    );
  }

  get activeTrace(): Trace | undefined {
    return this.state.activeTab === null ? undefined : this.traces.get(this.state.activeTab);
  }

  async load(): Promise<void> {
    this.state = await this.commands.state();
  }

  connect(tab: number, connection: number): Connection {
    return new Connection(connection, {
      connect: () => this.commands.connect(tab),
      restart: () => this.commands.restartQueries(tab),
    });
  }
}
