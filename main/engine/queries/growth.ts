// Compares two heaps of one program. Everything is matched by name and place, since objects move.
import type {
  Grouping,
  GrowthGrouping,
  GrowthRow,
  HeapSubject,
  Named,
  NewGrouping,
  TraceQueries,
} from '../../../shared/contract.ts';
import { remembering } from '../../../shared/lazy.ts';
import { matcher } from '../../../shared/names.ts';
import type { Tally } from '../../models/results.ts';
import type { TraceData } from '../trace-data.ts';
import { pageOf, placeKey, total } from './common.ts';
import { traceInfo } from './info.ts';
import type { Selections } from './selection.ts';

export interface Side {
  data: TraceData;
  selections: Selections;
}

/** Entries with one key add up. */
interface Entry extends Tally {
  key: string;
  name: Named;
  subject: HeapSubject | null;
}

function classEntries({ data, selections }: Side, by: Grouping): Entry[] {
  return selections.classes(by).rows.map((_, key) => {
    const subject = { kind: 'class', by, key } as const;
    const name = selections.name(subject);
    const parts = selections.parts(subject);
    // The collector's bookkeeping moves a variable between types, such as MUT_VAR_CLEAN and _DIRTY.
    const { kind, category } = data.rows('sites')[parts[0].site];
    const isVariant =
      by !== 'module' && (category === 'mutable' || category === 'collection') && !name.location;
    return {
      // A type may have a main place in only one of the heaps, so for most types the two keys must agree.
      key: isVariant ? `${kind}\0` : `${name.fullName}\0${by === 'source' ? name.module : ''}`,
      name,
      subject,
      ...total(parts),
    };
  });
}

function newEntries({ selections }: Side, baseline: Side | null): Entry[] {
  const comparison = baseline && selections.compareIds(baseline.data);
  if (!comparison) return [];
  const { ofSite } = selections.classes('type');
  const counted = comparison.parts().filter(({ site }) => ofSite[site] >= 0);
  return [...Map.groupBy(counted, ({ site }) => ofSite[site])].map(([key, parts]) => {
    const subject = { kind: 'new', key, baseline: comparison.baseline } as const;
    return { key: String(key), name: selections.name(subject), subject, ...total(parts) };
  });
}

const HOLDERS: Named['category'][] = ['thread', 'global', 'mutable', 'root'];

/** Charges each group to its nearest holder and the first thing under that: `TVar → Map.Bin`. */
function holderEntries({ data, selections }: Side): Entry[] {
  const states: {
    holder: Named;
    first: Entry['name'] | null;
    subject: HeapSubject | null;
    inCollection: boolean;
  }[] = [];
  // Where a program changes collections in place, they are its variables.
  const isNamedCollection = (group: number, { category }: Named): boolean =>
    category === 'collection' &&
    data.rows('sites')[selections.parts({ kind: 'group', group })[0].site].retainer !== null;
  return data.rows('retainedGroups').map(({ parent, role, count, self }, group) => {
    const subject = role === 'objects' ? ({ kind: 'group', group } as const) : null;
    const own = selections.name({ kind: 'group', group });
    const above = states.at(Math.max(parent, 0));
    // The variables inside a container's entries are part of that container.
    if (!above || (HOLDERS.includes(own.category) && !above.inCollection))
      states.push({ holder: own, first: null, subject, inCollection: false });
    else if (isNamedCollection(group, own) && !above.inCollection) {
      const owner = selections.name({ kind: 'group', group: parent });
      const name = `${own.name} in ${owner.name}`;
      const holder = { ...owner, name, fullName: name, category: own.category };
      states.push({ holder, first: null, subject, inCollection: true });
    } else {
      const isFirst =
        above.first === null && count > 0 && own.category !== 'frame' && own.category !== 'runtime';
      states.push({
        ...above,
        ...(isFirst && { first: own, subject }),
        inCollection: above.inCollection || own.category === 'collection',
      });
    }
    const { holder, first, subject: shown } = states[group];
    const joined = (field: 'name' | 'fullName'): string =>
      first ? `${holder[field]} → ${first[field]}` : holder[field];
    const name = {
      ...holder,
      name: joined('name'),
      fullName: joined('fullName'),
      location: first?.location ?? holder.location,
    };
    return {
      key: `${placeKey(holder)}\0${first?.name}`,
      name,
      subject: shown,
      count: self > 0 ? count : 0,
      bytes: self,
    };
  });
}

function compare(before: Entry[], after: Entry[]): GrowthRow[] {
  const [earlier, later] = [before, after].map((entries) => Map.groupBy(entries, ({ key }) => key));
  return [...new Set([...later.keys(), ...earlier.keys()])]
    .map((key): GrowthRow => {
      const [was, is] = [earlier, later].map(
        (entries) => entries.get(key)?.toSorted((a, b) => b.bytes - a.bytes) ?? [],
      );
      const [old, now] = [total(was), total(is)];
      return {
        ...(is[0] ?? was[0]).name,
        subject: is.at(0)?.subject ?? null,
        before: old.bytes,
        after: now.bytes,
        countBefore: old.count,
        countAfter: now.count,
      };
    })
    .filter((row) => row.before > 0 || row.after > 0)
    .sort((a, b) => Math.abs(b.after - b.before) - Math.abs(a.after - a.before) || b.after - a.after);
}

export function growthQueries(
  current: Side,
  baselineOf: () => Side | null,
): Pick<TraceQueries, 'baseline' | 'growth'> {
  const rowsOf = remembering(2, ({ by }: { by: GrowthGrouping | NewGrouping; baseline: string }) => {
    if (by === 'new') return compare([], newEntries(current, baselineOf()));
    const entries = (side: Side | null): Entry[] =>
      !side ? [] : by === 'holder' ? holderEntries(side) : classEntries(side, by);
    return compare(entries(baselineOf()), entries(current));
  });
  return {
    baseline() {
      const side = baselineOf();
      if (!side) return null;
      const { file, heap, warnings } = traceInfo(side.data);
      const messages = warnings.filter(({ nativeOnly }) => !nativeOnly).map(({ message }) => message);
      const canMatchIds = current.selections.compareIds(side.data) !== null;
      return { canMatchIds, file, objects: heap?.objects ?? 0, bytes: heap?.bytes ?? 0, warnings: messages };
    },
    growth({ by, text = '', ...range }) {
      const baseline = baselineOf();
      if (by === 'new' && baseline) current.selections.compareIds(baseline.data);
      const rows = rowsOf({ by, baseline: baseline?.data.file.path ?? '' });
      return pageOf(rows.filter(matcher(text)), range, (row: GrowthRow) => row);
    },
  };
}
