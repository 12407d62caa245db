// Previews of functions, methods, frames and tracebacks.
import { formatLocation } from '../../../../shared/text/format.ts';
import type { FrameRecord } from '../../../models/stacks.ts';
import { attribute } from '../attributes.ts';
import { Code } from '../code.ts';
import { slotsOf } from '../frames.ts';
import type { Objects } from '../objects.ts';
import { tracebackEntries } from '../tracebacks.ts';
import type { PyType } from '../types.ts';

const placed = (noun: string, record: FrameRecord | null | undefined): string | null =>
  record ? `${noun} ${record.name}${record.location ? ` at ${formatLocation(record.location)}` : ''}` : null;

export function showCall(objects: Objects, object: number, { fullName }: PyType): string | null {
  const { memory, layout } = objects;
  const codeAt = (code = 0): Code | null => Code.read(memory, layout, code);
  if (fullName === 'function' || fullName === 'method') {
    const own = fullName === 'method' ? attribute(objects, object, '__func__') : object;
    const name =
      objects.kindOf(own) === 'function' && objects.text(memory.word(own + layout.function.qualifiedName));
    return name ? `${fullName} ${name}` : null;
  }
  if (fullName === 'frame') {
    const frame = memory.word(object + layout.frameObject.frame);
    return placed('frame', codeAt(slotsOf(objects, frame)?.code)?.frameAt(frame));
  }
  const entry = fullName === 'traceback' ? tracebackEntries(objects, object).next().value : undefined;
  return entry ? placed('traceback', codeAt(entry.code)?.recordAt(entry.offset)) : null;
}
