// Finding a note's frame again, the frames that it marks, and a stack that has it.
import type { AnchorQueries } from '../../../../shared/contract.ts';
import type { Anchor } from '../../../../shared/notes/notes.ts';
import type { SourceLocation } from '../../../../shared/source/location.ts';
import { foldRecursion } from '../../../../shared/text/recursion.ts';
import { threadId } from '../../../../shared/text/threads.ts';
import { PRIVATE_ADDRESS, withoutNumber } from '../../../models/privacy.ts';
import { type FrameRecord, NO_STACK } from '../../../models/stacks.ts';
import { mayBeSameFile } from '../../notes/shared-paths.ts';
import type { TraceData } from '../../trace-data.ts';
import { placeKey } from '../common.ts';
import { interpretedRows, stackColumns } from '../threads/threads.ts';

type Test = (frame: FrameRecord) => boolean;

const numberId = (frame: number): string => `#${frame}`;

export function frameNumbered(frames: FrameRecord[], id: string | null): FrameRecord | undefined {
  return id?.startsWith('#') ? frames[Number(id.slice(1))] : undefined;
}

/** A frame in the same file. It tells apart files whose paths an export has cut to the same end. */
export function fileId(frames: FrameRecord[], { file }: SourceLocation): string | null {
  const frame = frames.findIndex(({ location }) => location?.file === file);
  return frame < 0 ? null : numberId(frame);
}

/** Its address, or failing that its number, which tells apart frames that an export gives one name. */
export const frameId = (frames: FrameRecord[], frame: number): string =>
  frames[frame].address ?? numberId(frame);

/** An address outlasts a name. Where a profile has none, the function is enough. */
export function findFrame(
  frames: FrameRecord[],
  { names: [name = ''], id, module, location }: Anchor,
): number | null {
  const isThere: Test = (frame) =>
    id !== null && frame.address === id && (frame.module === module || frame.kind === 'haskell');
  // An export has other names for what is private, and shorter paths.
  const standIn = withoutNumber(name);
  const isNamed: Test = (frame) => frame.name === name || frame.redactedName === standIn;
  const isInFile: Test = (frame) =>
    !!location && !!frame.location && mayBeSameFile(location.file, frame.location.file);
  const isFunction: Test = (frame) => isNamed(frame) && frame.module === module;
  const isOnLine: Test = (frame) => frame.location?.line === location?.line;
  const isAtColumn: Test = (frame) => isOnLine(frame) && frame.location?.column === location?.column;
  const numbered = frameNumbered(frames, id);
  const tests: Test[] = [
    (frame) => frame === numbered && isNamed(frame) && isAtColumn(frame),
    (frame) => frame === numbered && standIn === PRIVATE_ADDRESS && frame.module === null,
    (frame) => isThere(frame) && isNamed(frame) && isAtColumn(frame),
    (frame) => isThere(frame) && isNamed(frame),
    // Calls that are inlined at one address differ in their lines.
    (frame) => isThere(frame) && location !== null && isOnLine(frame),
    (frame) => isThere(frame) && !frame.inlined,
    (frame) => isFunction(frame) && isAtColumn(frame) && frame.location?.file === location?.file,
    (frame) => isNamed(frame) && isAtColumn(frame) && isInFile(frame),
    (frame) => isFunction(frame) && isOnLine(frame),
  ];
  const exact = tests
    .values()
    .map((test) => frames.findIndex(test))
    .find((frame) => frame >= 0);
  if (exact !== undefined) return exact;
  // A name that several functions have, as anonymous ones do, does not say which.
  const same = frames.filter(isFunction);
  const places = new Set(same.map((frame) => frame.location?.line));
  return same.length > 0 && (places.size === 1 || location === null) ? frames.indexOf(same[0]) : null;
}

/** Those that a graph merges with it: a profile's frames of one function, and a dump's at one place. */
export function framesLike(data: TraceData, frame: number): number[] {
  const frames = data.rows('frames');
  const functions = data.rows('profiles').length > 0 ? data.column('frameFunction') : null;
  const place = placeKey(frames[frame]);
  const isLike = (other: number): boolean =>
    functions ? functions[other] === functions[frame] : placeKey(frames[other]) === place;
  return frames.keys().filter(isLike).toArray();
}

export function stackWith(data: TraceData): AnchorQueries['stackWith'] {
  return ({ frame, preferred }) => {
    const [parent, frameOf] = [data.column('stackParent'), data.column('stackFrame')];
    const threads = data.rows('threads');
    const passes = new Uint8Array(threads.length > 0 ? parent.length : 0);
    for (let stack = 0; stack < passes.length; stack++)
      passes[stack] =
        frameOf[stack] === frame || (parent[stack] !== NO_STACK && passes[parent[stack]]) ? 1 : 0;
    const having = threads.filter(({ stack }) => stack !== NO_STACK && passes[stack]);
    const found = having.find((thread) => threadId(thread) === preferred) ?? having.at(0);
    if (!found) return null;
    const columns = stackColumns(data, found.stack);
    const thread = threads.indexOf(found);
    const interpreted = interpretedRows(data, thread);
    const withNative = interpreted?.every((index) => columns.frame[index] !== frame) ?? false;
    const rows = [...foldRecursion(columns, withNative ? null : interpreted)];
    return { thread, row: rows.findIndex(({ index }) => columns.frame[index] === frame), withNative };
  };
}
