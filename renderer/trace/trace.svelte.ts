import type { BirpcReturn } from 'birpc';
import { createContext, untrack } from 'svelte';
import { SvelteMap, SvelteSet } from 'svelte/reactivity';
import type { ActionId } from '../../shared/desktop/actions.ts';
import type { HeapArea, Subject, Thread, TraceSource, TreeNode, TreeRef } from '../../shared/contract.ts';
import type { DesktopCommands, DesktopEvents, TabState } from '../../shared/desktop/commands.ts';
import type { ExportOrder } from '../../shared/exports/formats.ts';
import { isComparison } from '../../shared/flame/graph-title.ts';
import type { Stage } from '../../shared/input/ingest.ts';
import type { SourceLocation } from '../../shared/source/location.ts';
import type { PartTarget } from '../../shared/text/memory-parts.ts';
import { areaTotals, graphName, graphTotals } from '../../shared/text/memory.ts';
import { pathOf, startsWith } from '../flame/tree-state.svelte.ts';
import { WHOLE } from '../flame/viewport.ts';
import { Notes } from '../notes/notes.svelte.ts';
import { SampleChoice } from '../profile/sample-choice.svelte.ts';
import { Answer } from '../ui/answer.svelte.ts';
import { stepped, visit, type History } from './history.ts';
import type { MemoryMode, Navigation, Screen } from './navigation.svelte.ts';
import type { Selection } from './selection.ts';

export type Commands = BirpcReturn<DesktopCommands, DesktopEvents>;

/** What can be done at the moment. An action that is missing, or false, cannot. */
export type Handlers = Partial<Record<ActionId, (() => unknown) | false | null>>;

export type ShownGraph = Required<Pick<ExportOrder, 'tree' | 'zoom'>>;

/** What every view of one trace shares: its data source, where the user is, and what is selected. */
export class Trace {
  readonly source: TraceSource;
  readonly commands: Commands;
  readonly navigation: Navigation;
  readonly samples: SampleChoice;
  /** Marks boxes of flame graphs. */
  readonly hasNote = (node: TreeNode): boolean => this.notes.on(node).length > 0;
  readonly notes: Notes;
  #lastGraph: ShownGraph | undefined = $state.raw();
  /** Set while the Share dialog is open. With a table, it saves that. */
  sharing: { table?: () => Promise<ExportOrder['table']> } | null = $state.raw(null);
  readonly #offers = new SvelteSet<() => Handlers>();
  readonly #tab: () => TabState;

  /** A link's target: a node of the retained tree, a census key, or a thread and a row of its stack. A new object for each click. */
  wanted: Partial<Record<Screen, { key: number; row?: number }>> = $state({});
  readonly #histories = new SvelteMap<Screen, History<Selection>>();
  #pinned: { screen: Screen; selection: Selection } | null = null;
  /** The time that was selected already when the user last chose something else. */
  #rangeAtChoice: Navigation['range'] = $state.raw(null);

  // The tab's state is replaced at every step of progress; these change only when their value does.
  readonly #stageCount = $derived(this.tab.stages.length);
  readonly sourceRevision = $derived(this.tab.sourceRevision);
  readonly info = new Answer(() => (void this.#stageCount, this.source.info()));
  readonly #heaps = $derived(this.info.value ?? { heap: null, outside: {}, isHeapPartial: false });
  /** The heap's own objects. No retained size is a share of this. */
  readonly heapBytes = $derived(this.#heaps.heap?.bytes ?? 0);
  /** With the objects outside the heap, and what that is called. */
  readonly graphBytes = $derived(graphTotals(this.#heaps).bytes);
  readonly graphName = $derived(graphName(this.#heaps));
  /** Whose objects the census lists. A restored view can name an area that this trace does not have. */
  readonly area: HeapArea = $derived.by(() => {
    const { memoryArea } = this.navigation;
    return areaTotals(this.#heaps, memoryArea).objects > 0 ? memoryArea : 'heap';
  });
  readonly areaBytes = $derived(areaTotals(this.#heaps, this.area).bytes);
  readonly crash = new Answer(() => this.source.crash());

  readonly #hasFindings = $derived(this.has('findings'));
  readonly findings = new Answer(() => {
    void this.sourceRevision;
    return this.#hasFindings ? this.source.findings() : undefined;
  });
  readonly #hasTimeline = $derived(this.has('timeline') && this.info.value?.hasTimeline);
  readonly timeline = new Answer(() => (this.#hasTimeline ? this.source.timeline() : undefined));
  readonly modules = new Answer(() => this.source.modules());
  /** Those about native stacks alone would only distract from a heap. */
  readonly mainWarnings = $derived(
    this.info.value?.warnings.filter(
      ({ nativeOnly }) => !nativeOnly || !this.info.value?.hasHeap || this.info.value.isNative,
    ) ?? [],
  );

  constructor(source: TraceSource, commands: Commands, navigation: Navigation, tab: () => TabState) {
    this.source = source;
    this.commands = commands;
    this.navigation = navigation;
    this.samples = new SampleChoice(source, navigation);
    this.#tab = tab;
    this.notes = new Notes(this);
  }

  get tab(): TabState {
    return this.#tab();
  }

  get history(): History<Selection> | undefined {
    return this.#histories.get(this.navigation.screen);
  }

  get selection(): Selection | undefined {
    return this.history?.items[this.history.at];
  }

  /** Whether the user's last choice was of a time. */
  get isTimeChosen(): boolean {
    return this.navigation.range !== null && this.navigation.range !== this.#rangeAtChoice;
  }

  /** For an export: the flame graph that was on show last, or that of the table that was. */
  get shownGraph(): ShownGraph | undefined {
    const [last, { filter }] = [this.#lastGraph, this.samples];
    const isOutdated =
      last &&
      ((isComparison(last.tree) && !this.tab.comparison) ||
        ('profile' in last.tree && last.tree.profile !== filter?.profile));
    if (last && !isOutdated) return last;
    if (this.info.value?.hasHeap && !this.info.value.isNative)
      return { tree: { kind: 'retained', bottomUp: false }, zoom: [] };
    if (filter) return { tree: { kind: 'samples', bottomUp: false, ...filter }, zoom: [] };
    return this.info.value?.threadCount
      ? { tree: { kind: 'stacks', bottomUp: false, filter: {} }, zoom: [] }
      : undefined;
  }

  showGraph(tree: TreeRef, zoom: string[] = []): void {
    this.#lastGraph = { tree, zoom };
  }

  /** The actions that its components offer. */
  get handlers(): Handlers {
    return Object.assign({}, ...[...this.#offers].map((offered) => offered())) as Handlers;
  }

  /** For an effect: returns what withdraws the offer. */
  offer(handlers: () => Handlers): () => void {
    untrack(() => this.#offers.add(handlers));
    return () => void this.#offers.delete(handlers);
  }

  has(stage: Stage): boolean {
    return this.info.value?.stages.includes(stage) ?? false;
  }

  /** Starts a screen's history afresh. */
  select(screen: Screen, selection: Selection | null): void {
    const own = selection ? visit(undefined, selection) : undefined;
    const history = this.#pinned?.screen === screen ? visit(own, this.#pinned.selection) : own;
    if (history) this.#histories.set(screen, history);
    else this.#histories.delete(screen);
  }

  /** Says that the user has chosen something, as against a view selecting by itself. */
  choose(): void {
    this.#rangeAtChoice = this.navigation.range;
  }

  /** Shows it in the inspector. A view that is still loading selects something too, and must not displace it. */
  pin(selection: Selection): void {
    this.#pinned = { screen: this.navigation.screen, selection };
    this.#histories.set(this.navigation.screen, visit(this.history, selection));
  }

  /** At the user's next move. */
  unpin(): void {
    this.#pinned = null;
  }

  /** Gives a screen something to start from, unless the user has chosen already. */
  suggest(screen: Screen, selection: Selection): void {
    untrack(() => this.#histories.has(screen) || this.select(screen, selection));
  }

  /** Follows a link within the inspector, which can then go back. */
  inspect(subject: Subject | null, location?: SourceLocation | null): void {
    this.choose();
    this.#histories.set(this.navigation.screen, visit(this.history, { subject, location }));
  }

  step(by: 1 | -1): void {
    const history = stepped(this.history, by);
    if (history) this.#histories.set(this.navigation.screen, history);
  }

  /** Shows a subject in the view that lists it, or else in the inspector. */
  async goTo(subject: Subject): Promise<void> {
    if (subject.kind === 'group') this.showMemory('retained', subject.group);
    else if (subject.kind === 'class') this.showMemory(subject.by, subject.key);
    else if (subject.kind === 'thread') this.showThread(await this.source.thread(subject.thread));
    else if (subject.kind === 'frame' && this.samples.filter) await this.showCall(subject.frame);
    else this.inspect(subject);
  }

  /** Selects a frame's function in the profile, or in a comparison that is on show, so that transforms act on it. */
  async showCall(frame: number): Promise<void> {
    const { navigation } = this;
    const isCompared = navigation.view === 'growth' && !this.info.value?.hasHeap;
    if (!isCompared) navigation.view = 'profile';
    const { mode, normalised } = navigation.profile;
    const filter = this.samples.inspected;
    if (!filter) return;
    const graph = navigation.graphs[isCompared ? 'changes' : mode === 'time' ? 'time' : 'heaviest'];
    const isListed = !isCompared && mode === 'functions';
    const bottomUp = graph.bottomUp && !isListed;
    const tree: TreeRef = isCompared
      ? { kind: 'sample-changes', bottomUp, normalised, ...filter }
      : { kind: 'samples', bottomUp, ...filter };
    const trail = await this.source.pathToFunction({ tree, frame });
    const node = trail.at(-1);
    this.choose();
    if (isListed) {
      const { name } = await this.source.frame(frame);
      this.showFunction(
        node ?? { name, id: (await this.source.functionDetails({ ...filter, frame, limit: 0 })).id },
      );
    } else {
      // The root stands in for a function that the graph does not have, since nothing can be done to that.
      const path = pathOf(trail);
      if (!startsWith(path, graph.zoom)) graph.zoom = [];
      Object.assign(graph, { selected: path, viewport: WHOLE, scrolledRows: null });
    }
    this.pin({ subject: { kind: 'frame', frame } });
  }

  showThreads(state: string, text = ''): void {
    this.navigation.view = 'threads';
    this.navigation.threadsMode = 'stacks';
    this.navigation.threadState = state;
    this.navigation.threadText = text;
  }

  showThread({ thread, state, stateText, id }: Thread, row?: number): void {
    // A state that stands for several things is listed by their words.
    const isListed = this.info.value?.states.some((listed) => listed.state === state);
    this.showThreads(isListed ? state : stateText, id);
    this.wanted.stacks = { key: thread, row };
  }

  /** Its callers and callees. */
  showFunction({ name, id }: Pick<TreeNode, 'name' | 'id'>): void {
    const { profile, graphs } = this.navigation;
    this.choose();
    this.navigation.view = 'profile';
    Object.assign(profile, { mode: 'functions', function: { name, id } });
    graphs.callers.viewport = graphs.callees.viewport = WHOLE;
    graphs.callers.scrolledRows = graphs.callees.scrolledRows = 0;
  }

  showTimeline(state: Partial<Navigation['timeline']> = {}): void {
    this.navigation.view = 'timeline';
    Object.assign(this.navigation.timeline, state);
  }

  /** What is behind a part of the process's memory. */
  showPart(target: PartTarget): void {
    if (target === 'threads') this.showThreads('');
    else if (target === 'modules') this.navigation.view = 'modules';
    else {
      this.navigation.memoryArea = target;
      this.showMemory(target === 'heap' ? 'retained' : 'type');
    }
  }

  showMemory(mode: MemoryMode, key?: number): void {
    this.navigation.view = 'memory';
    this.navigation.memoryMode = mode;
    if (key !== undefined) this.wanted[mode] = { key };
  }
}

export const [getTrace, setTrace] = createContext<Trace>();
