import type { FrameRecord } from './stacks.ts';

/** A frame that came with its name, for an importer to build on. Unless `fields` say otherwise, a runtime kept it. */
export function plainFrame(name: string, fields: Partial<FrameRecord>): FrameRecord {
  return {
    // Spelt out, since properties that follow a spread are several times slower to add.
    name,
    fullName: name,
    category: 'frame',
    module: null,
    location: null,
    approximate: false,
    kind: 'shadow',
    function: name,
    address: null,
    type: null,
    method: 'runtime',
    inlined: false,
    ...fields,
  };
}

/** A call of a language such as Python, among the native frames of its interpreter. */
export const isInterpreted = ({ kind, location }: FrameRecord): boolean =>
  kind === 'shadow' && location !== null;
