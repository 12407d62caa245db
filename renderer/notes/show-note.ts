// From a note's title to its place.
import type { Placement, Subject, Thread, TraceSource } from '../../shared/contract.ts';
import type { Anchor, Note } from '../../shared/notes/notes.ts';
import type { Navigation } from '../trace/navigation.svelte.ts';
import type { Selection } from '../trace/selection.ts';
import { PAUSE } from './selected-anchor.ts';

/** What that needs of the trace. */
export interface Guide {
  readonly source: TraceSource;
  readonly navigation: Navigation;
  goTo(subject: Subject): Promise<void>;
  showThread(thread: Thread, row?: number): void;
  showTimeline(state: Partial<Navigation['timeline']>): void;
  pin(selection: Selection): void;
  choose(): void;
}

/** A view can come from someone else. */
function parsed(json: string | null): unknown {
  try {
    return JSON.parse(json ?? 'null');
  } catch {
    return null;
  }
}

async function showTime(guide: Guide, { names, range }: Anchor, isRestored: boolean): Promise<void> {
  const { source, navigation } = guide;
  if (!range) return;
  const { hasTimeline, hasSamples } = await source.info();
  if (!isRestored) {
    navigation.view = hasTimeline ? 'timeline' : hasSamples ? 'profile' : 'overview';
    navigation.timeline.zoom = null;
  }
  const pauses = names[0] === PAUSE && hasTimeline ? await source.pauses({ ...range, width: 1 }) : [];
  const pause = pauses.find(({ start }) => start === range.start);
  if (!pause) return void (navigation.range = { ...range });
  guide.choose();
  guide.pin({ subject: null, timed: { pause } });
}

/** A profile has no thread to show. */
async function showInStack(guide: Guide, frame: number): Promise<void> {
  const found = await guide.source.stackWith({ frame, preferred: guide.navigation.thread });
  if (!found) return;
  guide.navigation.withNative = found.withNative;
  guide.showThread(await guide.source.thread(found.thread), found.row);
}

async function showSubject(guide: Guide, subject: Subject, isRestored: boolean): Promise<void> {
  const { screen } = guide.navigation;
  // A graph restores its own selection, but a list does not.
  const listedIn = subject.kind === 'class' ? subject.by : subject.kind === 'thread' && 'stacks';
  if (subject.kind === 'frame' && (!isRestored || screen === 'stacks'))
    await showInStack(guide, subject.frame);
  else if (!isRestored || listedIn === screen) return await guide.goTo(subject);
  guide.pin({ subject });
}

/** Goes back to the view that it was written in, and selects what it is about. */
export async function showNote(guide: Guide, note: Note & { placement: Placement }): Promise<void> {
  const { source, navigation } = guide;
  const { subject, location, anchor = note.anchor, isGone } = note.placement;
  const isRestored = navigation.restore(parsed(note.view)) && navigation.view !== 'growth';
  if (anchor.kind === 'range') return await showTime(guide, anchor, isRestored);
  if (!isRestored) navigation.view = 'overview';
  guide.choose();
  if (isGone) return;
  if (subject) await showSubject(guide, subject, isRestored);
  else if (anchor.kind === 'band') guide.showTimeline({ band: anchor.id, tab: 'bands' });
  else if (anchor.kind === 'binary') {
    const module = (await source.modules()).find(({ name }) => name === anchor.names[0]);
    Object.assign(navigation, { view: 'modules', module: module?.path ?? null });
    guide.pin({ subject: null, module });
  } else if (location) guide.pin({ subject: null, location });
}
