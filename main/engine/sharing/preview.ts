// What the Share dialog says will leave.
import type { SharePreview, TraceInfo } from '../../../shared/contract.ts';
import type { Note } from '../../../shared/notes/notes.ts';
import { sourceKey } from '../../../shared/source/location.ts';
import { plainWords } from '../../models/plain-words.ts';
import type { SharedSource } from '../../models/shared-trace.ts';
import type { TraceData } from '../trace-data.ts';
import { doubtfulAddresses } from './doubtful-addresses.ts';

const MAX_LABELS_SHOWN = 200;

const threadLabelsOf = (data: TraceData): Set<string> =>
  new Set(
    [...data.rows('threads'), ...data.rows('sampledThreads'), ...data.rows('timelineThreads')].flatMap(
      ({ label }) => label ?? [],
    ),
  );

const linesOf = ({ firstLine, text }: SharedSource): [number, number] => [
  firstLine,
  firstLine + text.split('\n').length - 1,
];

function hasPrivateNames(own: TraceData): boolean {
  const standsIn = ({ redactedName }: { redactedName?: string | null }): boolean => Boolean(redactedName);
  const names = [...own.rows('profiles'), ...own.rows('tracks'), ...own.rows('series')].map(
    ({ name }) => name,
  );
  return (
    own.rows('frames').some((frame) => frame.details?.length || standsIn(frame)) ||
    [...own.rows('sampledThreads'), ...own.rows('series')].some(standsIn) ||
    [...threadLabelsOf(own), ...names].some((label) => plainWords(label) !== label) ||
    doubtfulAddresses(own).length > 0
  );
}

/** All but `own` are as they leave. */
export function previewOf(
  data: TraceData,
  { threadCount, heap, hasSamples, hasHeap }: TraceInfo,
  notes: Note[],
  sources: SharedSource[],
  own: TraceData,
): SharePreview {
  const labels = threadLabelsOf(data);
  return {
    threads: threadCount || data.rows('sampledThreads').length,
    threadLabels: [...labels.values().take(MAX_LABELS_SHOWN)],
    threadLabelCount: labels.size,
    objects: heap?.objects ?? 0,
    samples: hasSamples ? data.file.length('sampleStack') : 0,
    events: data.rows('timeline').at(0)?.events ?? 0,
    notes: notes.length,
    authors: [...new Set(notes.flatMap(({ author, editor }) => [author, editor]))],
    sources: Array.from(Map.groupBy(sources, sourceKey).values(), (same) => ({
      file: same[0].file,
      lines: same[0].isWhole ? null : same.map(linesOf),
    })),
    hasValues:
      hasHeap ||
      Boolean(own.rows('timeline').at(0)?.texts) ||
      hasPrivateNames(own) ||
      own.rows('crashes').some(({ message }) => message !== null),
  };
}
