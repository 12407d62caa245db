// Resolves a `HeapSubject` (an object, class, group or retainer set) to its objects, totals and name.
import type { CensusRow, Grouping, HeapSubject, Named } from '../../../shared/contract.ts';
import { lazy } from '../../../shared/util/lazy.ts';
import { named, plainName } from '../../../shared/text/names.ts';
import { crowdName } from '../../../shared/text/threads.ts';
import { type Classes, classify, GROUPINGS } from '../../analysis/census.ts';
import { IntList, keptWhere } from '../../models/columns.ts';
import { memoize } from '../../models/memoize.ts';
import type { Example, RetainedGroup, Tally } from '../../models/results.ts';
import { total } from '../../models/results.ts';
import type { TraceData } from '../trace-data.ts';
import { isEarlierOfSameProcess, newObjects } from './new-objects.ts';
import { RetainerLevels } from './retainer-levels.ts';

/** The members of a selection that come from one site. */
export interface Part extends Tally, Partial<Example> {
  site: number;
}

/** The objects allocated since a baseline. */
interface Comparison {
  baseline: string;
  objects: () => Int32Array;
  parts: () => Part[];
}

const ROLE_NAMES: Record<Exclude<RetainedGroup['role'], 'objects'>, Named> = {
  root: plainName('All roots'),
  shared: plainName('Shared by several roots'),
  rest: plainName('smaller holders', 'runtime'),
};

function indexesWhere(column: Int32Array, isWanted: Uint8Array): Int32Array {
  const found = new IntList();
  for (let index = 0; index < column.length; index++) if (isWanted[column[index]] === 1) found.push(index);
  return found.toColumn();
}

export class Selections {
  readonly levels: RetainerLevels;
  private readonly data: TraceData;
  private readonly groupParts = lazy(() => Map.groupBy(this.data.rows('groupSites'), ({ group }) => group));
  private readonly setParts = lazy(() => Map.groupBy(this.data.rows('setSites'), ({ set }) => set));
  private readonly classSites = memoize(GROUPINGS.length, (by: Grouping) => {
    const { ofSite } = this.classes(by);
    return Map.groupBy(ofSite.keys(), (site) => ofSite[site]);
  });
  readonly classes: (by: Grouping) => Classes = memoize(GROUPINGS.length, (by) =>
    classify(this.data.rows('sites'), by),
  );
  /** In ascending order; every object that is counted or listed if there is no subject. */
  readonly members: (subject: HeapSubject | null) => Int32Array = memoize(2, (subject) =>
    this.findMembers(subject),
  );

  private readonly censusAtStage = memoize(
    GROUPINGS.length,
    ({ by }: { by: Grouping; hasDominators: boolean }): CensusRow[] => {
      const retained = this.data.rows('classRetained').filter((row) => row.by === by);
      return this.classes(by).rows.map(({ area }, key) => {
        const subject: HeapSubject = { kind: 'class', by, key };
        return {
          ...this.name(subject),
          ...total(this.parts(subject)),
          subject,
          area,
          retained: retained.at(key)?.retained ?? null,
        };
      });
    },
  );

  private readonly comparisons = new WeakMap<TraceData, Comparison | null>();
  /** The comparison with the current baseline, which subjects of the kind `new` refer to. */
  private comparison: Comparison | null = null;

  constructor(data: TraceData) {
    this.data = data;
    this.levels = new RetainerLevels(data, this.members);
  }

  /** Null unless the baseline's ids can be matched with this heap's. */
  compareIds(baseline: TraceData): Comparison | null {
    if (!this.comparisons.has(baseline)) {
      const objects = lazy(() => newObjects(baseline, this.data));
      const parts = lazy(() => this.partsOfMembers(objects()));
      const comparison = { baseline: baseline.rows('origin')[0].fingerprint, objects, parts };
      this.comparisons.set(baseline, isEarlierOfSameProcess(baseline, this.data) ? comparison : null);
    }
    return (this.comparison = this.comparisons.get(baseline) ?? null);
  }

  private comparisonWith(baseline: string): Comparison {
    if (this.comparison?.baseline !== baseline) throw new RangeError('That baseline is no longer chosen.');
    return this.comparison;
  }

  /** One row for each class, by its key. Retained sizes are null until the dominators are stored. */
  censusRows(by: Grouping): CensusRow[] {
    return this.censusAtStage({ by, hasDominators: this.data.hasDominators });
  }

  /** Most bytes first. */
  parts(subject: HeapSubject): Part[] {
    return this.unsortedParts(subject).toSorted((a, b) => b.bytes - a.bytes || b.count - a.count);
  }

  name(subject: HeapSubject): Named {
    const sites = this.data.rows('sites');
    if (subject.kind === 'object') return named(sites[this.data.cell('site', subject.object)]);
    if (subject.kind === 'new') return this.name({ kind: 'class', by: 'type', key: subject.key });
    if (subject.kind === 'set') {
      const { retainers, merged } = this.data.rows('retainerSets')[subject.set];
      const members = retainers.map((index) => this.data.rows('retainers')[index]);
      if (members.length === 1) return members[0];
      return plainName(
        merged ? 'many retainers (merged)' : members.map(({ name }) => name).join(' + '),
        'mutable',
      );
    }
    if (subject.kind === 'group') {
      const { role } = this.data.rows('retainedGroups')[subject.group];
      if (role !== 'objects') return ROLE_NAMES[role];
    }
    // Objects of a kind can be built in many places. Name the place only if it built most of them.
    const parts = this.parts(subject);
    const main = sites[parts[0].site];
    const samePlace = parts.filter(
      ({ site }) => sites[site].location?.line === main.location?.line && sites[site].module === main.module,
    );
    const count = (some: Part[]): number => some.reduce((sum, part) => sum + part.count, 0);
    const location = count(samePlace) * 2 >= count(parts) ? main.location : null;
    if (subject.kind !== 'class') {
      const names = main.category === 'thread' ? parts.map(({ site }) => sites[site].name) : [];
      return crowdName({ ...named(main), location }, names);
    }
    const row = named(this.classes(subject.by).rows[subject.key]);
    return subject.by === 'type' ? { ...row, module: main.module, location } : row;
  }

  private unsortedParts(subject: HeapSubject): Part[] {
    const { data } = this;
    switch (subject.kind) {
      case 'group':
        return this.groupParts().get(subject.group) ?? [];
      case 'set':
        return this.setParts().get(subject.set) ?? [];
      case 'holders':
        return this.partsOfMembers(this.members(subject));
      case 'new': {
        const { ofSite } = this.classes('type');
        return this.comparisonWith(subject.baseline)
          .parts()
          .filter(({ site }) => ofSite[site] === subject.key);
      }
      case 'class': {
        const [tallies, examples] = [data.rows('siteTallies'), data.rows('siteExamples')];
        return (this.classSites(subject.by).get(subject.key) ?? []).map((site) => ({
          site,
          ...tallies[site],
          ...examples[site],
        }));
      }
      case 'object':
        return [
          {
            site: data.cell('site', subject.object),
            count: 1,
            bytes: data.cell('size', subject.object),
            example: subject.object,
          },
        ];
    }
  }

  private partsOfMembers(members: Int32Array): Part[] {
    const [site, size, retained] = [
      this.data.column('site'),
      this.data.column('size'),
      this.data.column('retained'),
    ];
    const parts: Required<Part>[] = [];
    for (const object of members) {
      const part = (parts[site[object]] ??= {
        site: site[object],
        count: 0,
        bytes: 0,
        example: object,
        exampleRetained: 0,
      });
      part.count++;
      part.bytes += size[object];
      if (retained[object] > part.exampleRetained)
        Object.assign(part, { example: object, exampleRetained: retained[object] });
    }
    return Object.values(parts);
  }

  private findMembers(subject: HeapSubject | null): Int32Array {
    const { data } = this;
    if (subject?.kind === 'object') return Int32Array.of(subject.object);
    if (subject?.kind === 'holders')
      return this.levels
        .row({
          of: subject.of,
          trail: subject.trail,
          ignore: subject.ignore ?? [],
          weak: subject.weak ?? false,
        })
        .members.toSorted();
    if (subject?.kind === 'new') {
      const [{ ofSite }, site] = [this.classes('type'), data.column('site')];
      return this.comparisonWith(subject.baseline)
        .objects()
        .filter((object) => ofSite[site[object]] === subject.key);
    }
    if (subject?.kind === 'set') {
      const [sites, site] = [data.rows('sites'), data.column('site')];
      const isWanted = Uint8Array.from(data.rows('retainerSets'), (_, set) => Number(set === subject.set));
      return keptWhere(
        indexesWhere(data.column('retainerSet'), isWanted),
        (object) => sites[site[object]].counted,
      );
    }
    if (subject?.kind === 'group') {
      const isWanted = Uint8Array.from(data.rows('retainedGroups'), ({ role }, group) =>
        Number(group === subject.group && role === 'objects'),
      );
      return indexesWhere(data.column('retainedGroup'), isWanted);
    }
    const isWanted = subject
      ? Uint8Array.from(this.classes(subject.by).ofSite, (key) => Number(key === subject.key))
      : Uint8Array.from(data.rows('sites'), ({ counted, listed }) => Number(counted || listed));
    return indexesWhere(data.column('site'), isWanted);
  }
}
