// A mutex mostly belongs to a type, and only that type's methods lock it.
import { type Evidence, framesOf } from '../../../analysis/findings/evidence.ts';
import { placeOfThread } from '../../../analysis/findings/thread-places.ts';
import type { FrameRecord } from '../../../models/stacks.ts';

/** `main.(*Catalog).` of a method, but not of a closure within one. */
export const receiverOf = (frame: FrameRecord | null): string | undefined =>
  /^(.*\.\(\*.+\)\.)\w+$/.exec(frame?.name ?? '')?.[1];

/** A caller of the method that waits, which is a method of the same type. */
export function outerMethod(evidence: Evidence, thread: number): FrameRecord | undefined {
  const own = placeOfThread(evidence, thread);
  const receiver = receiverOf(own);
  if (receiver === undefined) return undefined;
  const frames = [...framesOf(evidence, thread)];
  return frames.slice(frames.indexOf(own as FrameRecord) + 1).find((frame) => receiverOf(frame) === receiver);
}
