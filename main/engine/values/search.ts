// A search by value on a stored trace. It takes seconds, so it is no query: the window gives it a process of its own.
import type { HeapSubject, Page, Range, ValueHit } from '../../../shared/contract.ts';
import { InputError } from '../../../shared/input/problems.ts';
import { largest } from '../../analysis/largest.ts';
import { ValueSearch } from '../../analysis/values/search.ts';
import { firstIndexes } from '../../models/columns.ts';
import { ROOT } from '../../models/heap.ts';
import { chunksOf } from '../../store/chunks.ts';
import { FieldNames } from '../derived/field-names.ts';
import { Selections } from '../derived/selections.ts';
import { objectAt } from '../queries/heap/objects.ts';
import { wholeValuesOf } from '../queries/heap/values.ts';
import type { OwnTrace } from '../sharing/redacted-trace.ts';
import type { TraceData } from '../trace-data.ts';

/** The place of a hit in a larger holder is not looked for. */
const MAX_HOLDER_EDGES = 1000;

function holderOf(data: TraceData, names: FieldNames, object: number): ValueHit['holder'] {
  let [held, holder] = [object, data.cell('pathParent', object)];
  while (holder > ROOT && data.siteOf(holder).plumbing)
    [held, holder] = [holder, data.cell('pathParent', holder)];
  if (holder <= ROOT) return null;
  const isSmall = data.cell('firstEdge', holder + 1) - data.cell('firstEdge', holder) <= MAX_HOLDER_EDGES;
  return {
    ...objectAt(data, holder),
    edge: isSmall ? names.between(holder, held).edge || null : null,
  };
}

export interface RunningSearch {
  /** Each step does some of the work, and gives the share that is done. */
  steps: Generator<number, undefined>;
  /** Of those found so far, largest retained size first. */
  hits(range: Range): Page<ValueHit>;
  notes(): string[];
}

/** Needs `paths`. Throws an InputError without the original dump. */
export function searchValues(own: OwnTrace, text: string, type?: HeapSubject): RunningSearch {
  const { data } = own;
  const values = wholeValuesOf(data, () => own.contents());
  if (typeof values === 'string') throw new InputError(`values cannot be searched, since ${values}`);
  const sites = type && new Set(new Selections(data).parts(type).map(({ site }) => site));
  const search = new ValueSearch(
    {
      sites: data.rows('sites'),
      site: data.column('site'),
      bytes: data.cell('retained', ROOT),
      graph: () => ({ firstEdge: data.column('firstEdge'), edgeTarget: data.column('edgeTarget') }),
      chunks: (column) => chunksOf(data.file.columnReader(column)) as Generator<Int32Array>,
      addressOf: (object) => data.cell('address', object),
    },
    values,
    text,
    (site) => sites?.has(site) ?? true,
  );
  if (sites && !search.hasCandidates)
    throw new InputError(
      'objects of that type are no strings or buffers. Search without --type: each hit names its holder.',
    );
  const names = new FieldNames(data, () => own.contents());
  let ranked: Int32Array = new Int32Array(0);
  let rankedAmong = 0;
  return {
    steps: search.run(),
    hits({ offset, limit }) {
      const total = search.hits.length;
      if (rankedAmong !== total || ranked.length < Math.min(total, offset + limit)) {
        const members = search.hits.values.slice(0, total).sort();
        // Hits are usually few, and a whole column takes long to read.
        const retained = Float64Array.from(members, (object) => data.cell('retained', object));
        ranked = largest(firstIndexes(total), retained, offset > 0 ? total : limit).map((at) => members[at]);
        rankedAmong = total;
      }
      const rows = Array.from(ranked.subarray(offset, offset + limit), (object) => ({
        ...objectAt(data, object),
        match: search.matchIn(object),
        holder: holderOf(data, names, object),
      }));
      return { total, rows };
    },
    notes: () => search.notes,
  };
}
