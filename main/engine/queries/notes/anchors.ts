// From a selection to names and addresses that a note can keep, and back again in any later analysis.
import type {
  AnchorQueries,
  Grouping,
  HeapSubject,
  PathStep,
  Placement,
  Subject,
  TraceQueries,
} from '../../../../shared/contract.ts';
import type { Stage } from '../../../../shared/input/ingest.ts';
import {
  type Anchor,
  type AnchorKind,
  bandAnchor,
  binaryAnchor,
  WHOLE_TRACE,
} from '../../../../shared/notes/notes.ts';
import { ownLocation, sourceOf } from '../../../../shared/source/shown-source.ts';
import { lineOf, type SourceLocation, sourceKey } from '../../../../shared/source/location.ts';
import { threadId, threadName } from '../../../../shared/text/threads.ts';
import { memoize } from '../../../models/memoize.ts';
import { mayBeSameFile } from '../../notes/shared-paths.ts';
import { endsIn } from '../../source/paths.ts';
import type { TraceData } from '../../trace-data.ts';
import { fileId, findFrame, frameId, frameNumbered, framesLike, stackWith } from './frame-anchors.ts';
import { idOf } from '../heap/objects.ts';
import type { Selections } from '../../derived/selections.ts';
import { placeOf } from '../threads/threads.ts';

type Lookups = Pick<TraceQueries, 'describe' | 'findBand' | 'findObject' | 'path'>;

const STAGE_OF: Partial<Record<AnchorKind, Stage>> = {
  type: 'census',
  source: 'census',
  module: 'census',
  object: 'census',
  path: 'dominators',
  set: 'sets',
  band: 'timeline',
};

const orNull = (index: number): number | null => (index < 0 ? null : index);

class HeapAnchors {
  private readonly data: TraceData;
  private readonly selections: Selections;
  private readonly lookups: Lookups;

  constructor(data: TraceData, selections: Selections, lookups: Lookups) {
    this.data = data;
    this.selections = selections;
    this.lookups = lookups;
  }

  anchorOf(subject: HeapSubject): Anchor {
    if (subject.kind === 'new') return this.anchorOf({ kind: 'class', by: 'type', key: subject.key });
    const { name, module, location, example } = this.lookups.describe(subject);
    // A set of roots has no address, and its number would not last.
    const id = example !== null && this.data.cell('address', example) !== 0 ? idOf(this.data, example) : null;
    const anchor = { ...WHOLE_TRACE, names: [name], id, module, location };
    if (subject.kind === 'group') return { ...anchor, kind: 'path', names: this.stepsTo(subject.group) };
    if (subject.kind === 'class') return { ...anchor, kind: subject.by };
    return { ...anchor, kind: subject.kind === 'set' ? 'set' : 'object' };
  }

  find(anchor: Anchor): HeapSubject | null {
    const member = anchor.id === null ? null : this.lookups.findObject(anchor.id);
    switch (anchor.kind) {
      case 'type':
      case 'source':
      case 'module':
        return this.findClass(anchor.kind, anchor, member);
      case 'path': {
        const group = member === null ? this.groupAt(anchor.names) : this.data.cell('retainedGroup', member);
        return group === null || group < 0 ? null : { kind: 'group', group };
      }
      case 'set':
        return member === null ? null : { kind: 'set', set: this.data.cell('retainerSet', member) };
      default: {
        const object = anchor.id === null ? this.rootSetNamed(anchor.names[0]) : member;
        return object === null ? null : { kind: 'object', object };
      }
    }
  }

  private findClass(by: Grouping, { names, module }: Anchor, member: number | null): HeapSubject | null {
    const { rows, ofSite } = this.selections.classes(by);
    const byName = (): number => {
      const same = rows.flatMap((row, key) => (row.name === names[0] ? [key] : []));
      return same.find((key) => rows[key].module === module) ?? same.at(0) ?? -1;
    };
    const key = member === null ? byName() : ofSite[this.data.cell('site', member)];
    return key < 0 ? null : { kind: 'class', by, key };
  }

  private rootSetNamed(name: string): number | null {
    const site = this.data.rows('sites').findIndex((found) => found.name === name && !found.counted);
    return site < 0 ? null : orNull(this.data.column('site').indexOf(site));
  }

  private nameOf(group: number): string {
    return this.selections.name({ kind: 'group', group }).name;
  }

  private stepsTo(group: number): string[] {
    const groups = this.data.rows('retainedGroups');
    const steps: string[] = [];
    for (let step = group; step > 0; step = groups[step].parent) steps.push(this.nameOf(step));
    return steps.reverse();
  }

  private groupAt(steps: string[]): number | null {
    const groups = this.data.rows('retainedGroups');
    let found = 0;
    for (const step of steps) {
      const above = found;
      found = groups.findIndex(({ parent }, group) => parent === above && this.nameOf(group) === step);
      if (found < 0) return null;
    }
    return found;
  }
}

export function anchorQueries(data: TraceData, selections: Selections, lookups: Lookups): AnchorQueries {
  const heap = new HeapAnchors(data, selections, lookups);
  const sourceFiles = memoize(1, (stageCount: number) => {
    void stageCount;
    return new Map(data.file.rows('locations').map((location) => [sourceKey(location), location]));
  });
  const filesEndingIn = (end: string, stageCount: number): SourceLocation[] =>
    [...sourceFiles(stageCount).values()].filter(({ file }) => endsIn(file, end));

  /** A note from someone else must not lead to a file of its own choosing, so the trace has to name it. */
  function ownLine(location: SourceLocation, id: string | null, stageCount: number): SourceLocation | null {
    if (sourceFiles(stageCount).has(sourceKey(location))) return location;
    const alike = [...sourceFiles(stageCount).values()].filter(({ file }) =>
      mayBeSameFile(file, location.file),
    );
    const files = new Set(alike.map(({ file }) => file));
    const meant = files.size === 1 ? alike[0].file : frameNumbered(data.rows('frames'), id)?.location?.file;
    const inFile = alike.filter(({ file }) => file === meant);
    const own = inFile.find(({ module }) => module === location.module) ?? inFile.at(0);
    return own ? { ...location, file: own.file, module: own.module, unit: own.unit } : null;
  }

  function subjectOf(anchor: Anchor): Subject | null {
    if (anchor.kind === 'thread') {
      const thread = orNull(data.rows('threads').findIndex((found) => threadId(found) === anchor.id));
      return thread === null ? null : { kind: 'thread', thread };
    }
    if (anchor.kind !== 'frame') return data.rows('sites').length > 0 ? heap.find(anchor) : null;
    const frame = findFrame(data.rows('frames'), anchor);
    return frame === null ? null : { kind: 'frame', frame };
  }

  function locationOf(subject: Subject, stages: Stage[]): SourceLocation | null {
    if (subject.kind === 'thread')
      return placeOf(data, data.rows('threads')[subject.thread].stack)?.location ?? null;
    if (subject.kind === 'frame') return data.rows('frames')[subject.frame].location;
    const summary = lookups.describe(subject);
    const { example: object } = summary;
    const path = (): PathStep[] =>
      object !== null && stages.includes('paths') ? lookups.path({ object, fold: true }) : [];
    return ownLocation(summary) ?? sourceOf(summary, path()).location;
  }

  function anchorOf(subject: Subject): Anchor {
    if (subject.kind === 'thread') {
      const thread = data.rows('threads')[subject.thread];
      return { ...WHOLE_TRACE, kind: 'thread', names: [threadName(thread)], id: threadId(thread) };
    }
    if (subject.kind !== 'frame') return heap.anchorOf(subject);
    const frames = data.rows('frames');
    const { name, module, location } = frames[subject.frame];
    return {
      ...WHOLE_TRACE,
      kind: 'frame',
      names: [name],
      id: frameId(frames, subject.frame),
      module,
      location,
    };
  }

  /** Null if it is not there. */
  function find(anchor: Anchor, stages: Stage[]): Partial<Placement> | null {
    if (anchor.kind === 'line') {
      const location = anchor.location && ownLine(anchor.location, anchor.id, stages.length);
      if (location)
        return { location, anchor: { ...anchor, location, id: fileId(data.rows('frames'), location) } };
      return stages.includes('census') ? null : {};
    }
    if (anchor.kind === 'band') {
      const band = anchor.id !== null && data.rows('bands').length > 0 ? lookups.findBand(anchor.id) : null;
      return band && { band: band.band, location: band.location, anchor: bandAnchor(band) };
    }
    if (anchor.kind === 'binary') {
      const module = data.rows('modules').find(({ name }) => name === anchor.names[0]);
      return module ? { anchor: binaryAnchor(module) } : null;
    }
    const subject = subjectOf(anchor);
    if (!subject) return null;
    const frames = subject.kind === 'frame' ? framesLike(data, subject.frame) : undefined;
    return { subject, location: locationOf(subject, stages), frames, anchor: anchorOf(subject) };
  }

  const placement = memoize(1000, ({ anchor, stages }: { anchor: Anchor; stages: Stage[] }): Placement => {
    const nowhere = { subject: null, location: null, isGone: false };
    if (anchor.kind === 'trace' || anchor.kind === 'range') return nowhere;
    if (!stages.includes(STAGE_OF[anchor.kind] ?? 'threads')) return nowhere;
    return { ...nowhere, ...(find(anchor, stages) ?? { isGone: true }) };
  });

  return {
    anchorOf,
    stackWith: stackWith(data),
    place(anchors) {
      const stages = data.file.stages();
      return anchors.map((anchor) => placement({ anchor, stages }));
    },
    findLines: ({ file, line }) =>
      filesEndingIn(file, data.file.stages().length).map((location) => lineOf(location, line)),
  };
}
