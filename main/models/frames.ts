import { plainName } from '../../shared/names.ts';
import type { FrameRecord } from './stacks.ts';

/** A frame that came with its name, for an importer to build on. Unless `fields` say otherwise, a runtime kept it. */
export function plainFrame(name: string, fields: Partial<FrameRecord>): FrameRecord {
  return {
    ...plainName(name, 'frame'),
    kind: 'shadow',
    function: name,
    address: null,
    type: null,
    method: 'runtime',
    inlined: false,
    ...fields,
  };
}
