import type { FindOriginals, OriginalFunction } from '../../../models/source-maps.ts';
import type { FrameRecord, ThreadDump } from '../../../models/stacks.ts';
import { lineOf } from '../../../../shared/source/location.ts';
import { sharedFrameName } from './shared-names.ts';

export const ANONYMOUS = '(anonymous)';

function originalFrame(frame: FrameRecord, original: OriginalFunction): FrameRecord {
  const name = original.name === null ? frame.name : original.name || ANONYMOUS;
  // A tick has a line and no column, so in minified code it can only count for its function as a whole.
  const line = frame.location?.span === null ? original.lineOf(frame.location.line) : null;
  return {
    ...frame,
    name,
    fullName: name,
    function: name,
    redactedName: sharedFrameName(name),
    module: original.module,
    isMapped: true,
    location: line === null ? original.location : lineOf(original.location, line),
  };
}

/** Gives a profile's JavaScript the names and places that it has in its source. */
export function withOriginalFrames(dump: ThreadDump, findOriginals?: FindOriginals): ThreadDump {
  if (!dump.samples || !findOriginals) return dump;
  const { frameFunction } = dump.samples;
  // The first frame of a function is at its definition.
  const definitions: FrameRecord[] = [];
  dump.frames.forEach((frame, at) => (definitions[frameFunction[at]] ??= frame));
  const { functions, sources, warnings } = findOriginals(
    definitions.map(({ name, location }) => ({ name: name === ANONYMOUS ? '' : name, location })),
  );
  return {
    ...dump,
    frames: dump.frames.map((frame, at) => {
      const original = functions[frameFunction[at]];
      return original ? originalFrame(frame, original) : frame;
    }),
    embeddedSources: sources,
    warnings: [...dump.warnings, ...warnings],
  };
}
