// Gives functions ids that are stable across profiles. A baseline's functions take the ids of their counterparts.
import type { Named, Transform } from '../../../shared/contract.ts';
import { moduleOf, plainName } from '../../../shared/text/names.ts';
import { Interner } from '../../models/interning.ts';
import type { FrameRecord } from '../../models/stacks.ts';
import type { Keys } from './call-tree.ts';
import { columnOf, counterparts, isAtDefinition, NO_COUNTERPART } from './counterparts.ts';
import type { Step } from './transforms.ts';

export interface ProfileFrames {
  frames: (Named & Pick<FrameRecord, 'isMapped'>)[];
  frameFunction: Int32Array;
}

/** The parts of an id. Each is more precise than the last, and more likely to change when the program is edited. */
const ID_FORMS: ((frame: Named) => string)[] = [
  ({ fullName, module }) => `${fullName}\n${module ?? ''}`,
  ({ location }) => `\n${location?.file ?? ''}`,
  ({ location }) => `\n${location?.line ?? ''}:${location?.column ?? ''}`,
  (frame) => `\n${columnOf(frame) ?? ''}`,
];

/** By function: the frame of its definition, which has a column, or else that with the earliest line. */
function earliestFrames({ frames, frameFunction }: ProfileFrames): Named[] {
  const earliest: (Named | undefined)[] = [];
  const lineOf = (frame: Named): number => (isAtDefinition(frame) ? 0 : (frame.location?.line ?? Infinity));
  frames.forEach((frame, at) => {
    const other = earliest[frameFunction[at]];
    if (!other || lineOf(frame) < lineOf(other)) earliest[frameFunction[at]] = frame;
  });
  return earliest as Named[];
}

/** By function: the shortest id that no other has. */
function ownIds(functions: Named[]): string[] {
  const ids = functions.map(ID_FORMS[0]);
  for (const form of ID_FORMS.slice(1)) {
    if (new Set(ids).size === ids.length) break;
    const [seen, repeated] = [new Set<string>(), new Set<string>()];
    for (const id of ids) (seen.has(id) ? repeated : seen).add(id);
    ids.forEach((id, at) => {
      if (repeated.has(id)) ids[at] += form(functions[at]);
    });
  }
  return ids;
}

/** For a profile and any baselines, by function. */
function idsOf([functions, ...baselines]: Named[][]): string[][] {
  const ids = ownIds(functions);
  // A function that has gone must not take the id of one that now stands in its place.
  const goneId = (frame: Named): string => `\n${ID_FORMS.map((form) => form(frame)).join('')}`;
  return [
    ids,
    ...baselines.map((earlier) =>
      Array.from(counterparts(earlier, functions), (later, at) =>
        later === NO_COUNTERPART ? goneId(earlier[at]) : ids[later],
      ),
    ),
  ];
}

/** Whether `start` is a prefix of `id` that ends between two parts. */
const isStartOf = (start: string, id: string): boolean =>
  (id.length === start.length || id[start.length] === '\n') && id.startsWith(start);

/** The items of a call tree: each profile's frames, the root, the nodes for cut and for emptied stacks, and each module. */
export class CallItems {
  readonly names: ProfileFrames['frames'] = [];
  readonly keys: Keys;
  /** By key. */
  readonly ids: string[];
  readonly rootItem: number;
  readonly cutItem: number;
  readonly libraryItem: number;
  /** By key: the frame that its id was made from. */
  private readonly examples: Named[] = [];
  private readonly moduleItems = new Map<string, number>();

  constructor(profiles: ProfileFrames[]) {
    const functions = profiles.map(earliestFrames);
    const interned = new Interner<string, string>();
    const keyOf = (id: string, example: Named): number =>
      interned.intern(id, () => (this.examples.push(example), id));
    const keys: number[] = [];
    idsOf(functions).forEach((ids, profile) => {
      const { frames, frameFunction } = profiles[profile];
      const ofFunction = ids.map((id, at) => keyOf(id, functions[profile][at]));
      frames.forEach((frame, at) => {
        keys.push(ofFunction[frameFunction[at]]);
        this.names.push(frame);
      });
    });
    const modules = new Set(this.examples.map(moduleOf));
    const add = (name: string, module: string | null, category: Named['category']): number => {
      const named = { ...plainName(name, category), module };
      keys.push(keyOf(`\n${category}\0${name}`, named));
      return this.names.push(named) - 1;
    };
    this.rootItem = add('All threads', null, 'root');
    this.cutItem = add('Callers unknown', null, 'root');
    this.libraryItem = add('Libraries and runtime', null, 'runtime');
    for (const module of modules)
      if (module !== null) this.moduleItems.set(module, add(module, module, 'frame'));
    this.ids = interned.values;
    this.keys = { ofItem: new Int32Array(keys), count: this.ids.length };
  }

  stepOf({ kind, name, id }: Transform): Step {
    const isChosenKey = this.examples.map((example, key) => {
      if (kind === 'collapse-module') return moduleOf(example) === name;
      if (id === undefined) return example.name === name || example.fullName === name;
      // An id that was made in another profile can be more or less exact than the one here.
      const own = this.ids[key];
      return own.length < id.length ? isStartOf(own, id) : isStartOf(id, own);
    });
    isChosenKey[this.keys.ofItem[this.rootItem]] = false;
    const { ofItem } = this.keys;
    const isChosen = new Uint8Array(ofItem.length);
    for (let item = 0; item < ofItem.length; item++) if (isChosenKey[ofItem[item]]) isChosen[item] = 1;
    return { kind, isChosen, moduleItem: this.moduleItems.get(name) ?? this.rootItem };
  }
}
