import { TimelineBuilder } from '../../models/timeline-builder.ts';
import type { StageResult } from '../../store/trace-file.ts';
import { begin, type StageContext } from './context.ts';

export function timelineStage(context: StageContext): StageResult {
  const { snapshot } = context.input;
  if (!snapshot.readTimeline) return {};
  begin(context, 'Reading the timeline');
  return snapshot.readTimeline(new TimelineBuilder(context.trace().columnSink()), context.onProgress);
}
