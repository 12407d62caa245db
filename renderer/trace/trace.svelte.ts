import type { BirpcReturn } from 'birpc';
import { createContext } from 'svelte';
import type { Grouping, Named, Subject, TraceSource } from '../../shared/contract.ts';
import type { DesktopCommands, DesktopEvents, TabState } from '../../shared/desktop.ts';
import type { Stage } from '../../shared/ingest.ts';
import { SvelteMap } from 'svelte/reactivity';
import { Answer } from '../ui/answer.svelte.ts';

export type Commands = BirpcReturn<DesktopCommands, DesktopEvents>;

export type View = 'overview' | 'threads' | 'memory';
export type ThreadsMode = 'stacks' | 'merged';
export type MemoryMode = 'retained' | Grouping;
/** Each screen keeps its own selection, so that the inspector always matches what is beside it. */
export type Screen = 'overview' | ThreadsMode | MemoryMode;

export interface Selection {
  subject: Subject | null;
  /** What is known at once. For a thread, the frame that says where it is. */
  named: Named | null;
}

/** What every view of one trace shares: its data source, where the user is, and what is selected. */
export class Trace {
  readonly source: TraceSource;
  readonly commands: Commands;
  readonly #tab: () => TabState;

  view: View = $state('overview');
  threadsMode: ThreadsMode = $state('stacks');
  memoryMode: MemoryMode = $state('retained');
  /** Empty for every state. */
  threadState = $state('');
  threadText = $state('');
  /** A link's target: a node of the retained tree or a census key. A new object for each click. */
  wanted: Partial<Record<MemoryMode, { key: number }>> = $state({});
  readonly #selections = new SvelteMap<Screen, Selection>();

  // The tab's state is replaced at every step of progress; these change only when their value does.
  readonly #stageCount = $derived(this.tab.stages.length);
  readonly sourceRevision = $derived(this.tab.sourceRevision);
  readonly info = new Answer(() => (void this.#stageCount, this.source.info()));
  readonly heapBytes = $derived(this.info.value?.heap?.bytes ?? 0);

  constructor(source: TraceSource, commands: Commands, tab: () => TabState) {
    this.source = source;
    this.commands = commands;
    this.#tab = tab;
  }

  get tab(): TabState {
    return this.#tab();
  }

  get selection(): Selection | undefined {
    const screens = { overview: 'overview', threads: this.threadsMode, memory: this.memoryMode } as const;
    return this.#selections.get(screens[this.view]);
  }

  has(stage: Stage): boolean {
    return this.info.value?.stages.includes(stage) ?? false;
  }

  select(screen: Screen, selection: Selection | null): void {
    if (selection) this.#selections.set(screen, selection);
    else this.#selections.delete(screen);
  }

  showThreads(state: string): void {
    this.view = 'threads';
    this.threadsMode = 'stacks';
    this.threadState = state;
    this.threadText = '';
  }

  showMemory(mode: MemoryMode, key?: number): void {
    this.view = 'memory';
    this.memoryMode = mode;
    if (key !== undefined) this.wanted[mode] = { key };
  }
}

export const [getTrace, setTrace] = createContext<Trace>();
