// What can be selected in the timeline, besides objects of a snapshot.
import type { Band, EventKind, Pause, Span, TimelineEvent } from '../../shared/contract.ts';
import { formatBytes } from '../../shared/text/format.ts';
import { eventValueText } from '../../shared/text/timeline.ts';

export type Timed =
  { band: Band } | { pause: Pause } | { span: Span; track: string } | { event: TimelineEvent };

interface Selecting {
  navigation: { timeline: { band: string | null } };
  choose(): void;
  select(screen: 'timeline', selection: { subject: null; timed: Timed }): void;
}

/** For anything but a band, which the view state selects. */
export function chooseTimed(trace: Selecting, timed: Timed): void {
  trace.navigation.timeline.band = null;
  trace.choose();
  trace.select('timeline', { subject: null, timed });
}

export function pauseFacts({ generation, copied }: Pause): string[] {
  return [
    ...(generation === null ? [] : [`generation ${generation}`]),
    ...(copied === null ? [] : [`${formatBytes(copied)} copied`]),
  ];
}

export function threadText({ thread }: TimelineEvent): string {
  if (!thread) return '';
  return thread.label === null ? thread.id : `${thread.id} “${thread.label}”`;
}

export const valueText = (event: TimelineEvent, kinds: EventKind[]): string =>
  eventValueText(event, kinds.find(({ kind }) => kind === event.kind)?.unit ?? null);
