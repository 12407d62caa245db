// Checks what findings claim of memory against the graph, in the slowest and plainest way.
import { expect } from 'vitest';
import { isDeadArea } from '../../../../shared/contract/memory.ts';
import { formatBytes, formatShare } from '../../../../shared/text/format.ts';
import { reachable, sum } from '../graphs.ts';

function heapOf({ own: { data } }) {
  const [firstEdge, edgeTarget] = [data.column('firstEdge'), data.column('edgeTarget')];
  const edges = Array.from(data.column('site'), (_, object) => [
    ...edgeTarget.subarray(firstEdge[object], firstEdge[object + 1]),
  ]);
  const parent = data.column('pathParent');
  const children = Map.groupBy([...parent.keys()].slice(1), (object) => parent[object]);
  const siteOf = (object) => data.siteOf(object);
  const targets = (object) => edges[object].map((target) => (target < 0 ? ~target : target));
  /** What it refers to, directly or through boxes. */
  function near(object) {
    const found = new Set(targets(object));
    for (const inner of found)
      if (siteOf(inner).plumbing) for (const target of targets(inner)) found.add(target);
    return found;
  }
  /** Those whose paths pass one of `starts`, and after that none of `stops`. */
  function below(starts, stops: Set<number> = new Set()) {
    const found = new Set<number>(starts);
    for (const object of found)
      for (const child of children.get(object) ?? []) if (!stops.has(child)) found.add(child);
    return found;
  }
  const bytesOf = (objects) => sum([...objects].map((object) => data.cell('size', object)));
  return { data, edges, parent, siteOf, targets, near, below, bytesOf, site: data.column('site') };
}

function checkHolder(heap, { object, holder }) {
  const refers = (from, to) => expect(heap.near(from).has(to), `${from} refers to ${to}`).toBe(true);
  if (holder.by === 'thread') expect(heap.siteOf(object).category).toBe('thread');
  else if (holder.by === 'self') expect(heap.siteOf(object).rootName).toBeTruthy();
  else if (holder.by === 'field')
    holder.steps.forEach((step, at) => refers(step, holder.steps[at + 1] ?? object));
  else if (holder.by !== 'variable') refers(holder.object, object);
  else {
    expect(heap.siteOf(holder.variable).category).toBe('mutable');
    refers(holder.variable, object);
    if (holder.referrer !== null) refers(holder.referrer, holder.variable);
  }
}

const CHECKS = {
  retains(heap, { bytes }, { held: [{ object }] }) {
    expect(heap.bytesOf(reachable(heap.edges, []).difference(reachable(heap.edges, [object])))).toBe(bytes);
  },
  outside(heap, { area, count, bytes }, { charged }) {
    const own = [...charged].filter((object) => heap.siteOf(object).area === area);
    expect([own.length, heap.bytesOf(own)]).toEqual([count, bytes]);
  },
  pinning(heap, { site, example }, { charged }) {
    const ownerOf = (object) =>
      heap.siteOf(heap.parent[object]).plumbing ? ownerOf(heap.parent[object]) : heap.parent[object];
    const owners = [...charged]
      .filter((object) => heap.siteOf(object).area === 'pinned')
      .map((block) => ownerOf(heap.parent[block]));
    const bySite = Map.groupBy(owners, (owner) => heap.site[owner]);
    expect(bySite.get(site)).toContain(example);
    expect(bySite.get(site).length).toBe(Math.max(...bySite.values().map(({ length }) => length)));
  },
  unreachable(heap, { count, groups }, { charged, held: [{ object: root }] }) {
    expect(charged.size - 1).toBe(count);
    // Nothing alive keeps one. Only a leftover word, which is a weak edge, may lead to it.
    const live = reachable(heap.edges, [root]);
    expect(live.isDisjointFrom(charged)).toBe(true);
    if (heap.siteOf(root).name === 'unreachable blocks')
      expect([...live].flatMap(heap.targets).filter((object) => charged.has(object))).toEqual([root]);
    for (const group of groups) {
      const own = heap.targets(root).filter((object) => heap.site[object] === group.site);
      expect([own.length, heap.bytesOf(heap.below(own))]).toEqual([group.count, group.bytes]);
      expect(own).toContain(group.example);
    }
  },
  sole(heap, _, { charged, held, bytes }) {
    const left = reachable(
      heap.edges,
      held.map(({ object }) => object),
    );
    expect(heap.bytesOf(charged.difference(left))).toBeGreaterThanOrEqual(bytes * 0.9);
  },
  'also-held'(heap, { object, referrer, from }, { charged }) {
    expect([charged.has(object), charged.has(referrer), heap.near(referrer).has(object)]).toEqual([
      true,
      false,
      true,
    ]);
    checkHolder(heap, from);
    const reached = reachable([[from.object], ...heap.edges.slice(1).map((_, at) => heap.targets(at + 1))]);
    expect(reached.has(object)).toBe(true);
  },
  entries(heap, { sites, count, example, isShared }, { charged }) {
    const referred = new Set(isShared ? [...charged].flatMap((object) => heap.strong(object)) : []);
    const entries = [...charged.union(referred)].filter((object) => sites.includes(heap.site[object]));
    expect([entries.length, entries.includes(example)]).toEqual([count, true]);
  },
  bulk(heap, { sites, bytes }, { charged }) {
    expect(heap.bytesOf([...charged].filter((object) => sites.includes(heap.site[object])))).toBe(bytes);
  },
  chain(heap, { site, count, longest, last }, { charged }) {
    expect([...charged].filter((object) => heap.site[object] === site)).toHaveLength(count);
    for (let [object, thunks] = [last, 0]; thunks < longest; object = heap.parent[object]) {
      if (!heap.siteOf(object).plumbing && heap.siteOf(object).category !== 'thunk')
        expect.fail(`${object} is no thunk`);
      if (!heap.siteOf(object).plumbing) thunks++;
      if (!heap.targets(heap.parent[object]).includes(object)) expect.fail(`nothing links to ${object}`);
    }
  },
  unevaluated(heap, { site, recordSites, records, count, bytes }, { charged }) {
    const all = [...charged].filter((object) => recordSites.includes(heap.site[object]));
    const lazy = all.filter((record) => [...heap.near(record)].some((field) => heap.site[field] === site));
    expect(all).toHaveLength(records);
    // A thunk that two records share is counted for one.
    expect(lazy.length).toBeGreaterThanOrEqual(count);
    expect(heap.sites[site].category).toBe('thunk');
    CHECKS.captured(heap, { site, bytes }, { charged });
  },
  captured(heap, { site, count, bytes }, { charged }) {
    const starts = [...charged].filter((object) => heap.site[object] === site);
    if (count !== undefined) expect(starts).toHaveLength(count);
    const outside = new Set([...heap.site.keys()].filter((object) => !charged.has(object)));
    expect(heap.bytesOf(heap.below(starts, outside))).toBe(bytes);
  },
  unread(heap, { sites, count, first, reader }, { charged }) {
    expect([...charged].filter((object) => sites.includes(heap.site[object]))).toHaveLength(count);
    if (reader !== null)
      expect(reachable(heap.edges, [heap.data.cell('threadObject', reader)]).has(first)).toBe(false);
  },
  queued(heap, { queue }, { held: [{ object, holder }] }) {
    expect([heap.near(queue).has(holder.variable), heap.siteOf(object).name]).toEqual([true, 'list']);
  },
  'outer-thunk'(heap, { object, inner }, { charged }) {
    expect([charged.has(object), heap.siteOf(object).category, heap.below([object]).has(inner)]).toEqual([
      true,
      'thunk',
      true,
    ]);
  },
  unsent(heap, { state }, { bytes }) {
    expect(heap.siteOf(state).name).toBe('WritableState');
    expect(heap.bytesOf(heap.below([state]))).toBeGreaterThanOrEqual(bytes / 2);
  },
  viewed(heap, { count, bytes, example }, { charged }) {
    const isView = (object) => heap.siteOf(object).name.endsWith('(small view)');
    const bases = [...charged].filter((object) => {
      const referrers = [...heap.data.referrersTo(object)];
      return heap.siteOf(object).category === 'bytes' && referrers.length <= 4 && referrers.every(isView);
    });
    expect([bases.length, heap.bytesOf(bases), isView(example)]).toEqual([count, bytes, true]);
  },
  backlog(heap, { queue, items, waiters, isAwaited }, { charged, bytes }) {
    expect(heap.targets(queue)).toContain(items);
    expect([queue, ...heap.targets(queue)].flatMap(heap.targets)).toContain(waiters);
    expect(heap.targets(waiters).length > 0).toBe(isAwaited);
    expect(heap.bytesOf(heap.below([items]).intersection(charged))).toBeGreaterThanOrEqual(bytes / 2);
  },
  memoized(heap, { cache, table, isBounded }, { charged, bytes }) {
    expect([heap.siteOf(cache).name, heap.targets(cache).includes(table)]).toEqual([
      '_lru_cache_wrapper',
      true,
    ]);
    expect(heap.targets(table).some((one) => heap.siteOf(one).name === '_lru_list_elem')).toBe(isBounded);
    expect(heap.bytesOf(heap.below([table]).intersection(charged))).toBeGreaterThanOrEqual(bytes / 2);
  },
  suspended(heap, { site, count, from }) {
    checkHolder(heap, from);
    expect([...heap.below([from.object])].filter((object) => heap.site[object] === site)).toHaveLength(count);
  },
  keyed(heap, { entry, key }, { charged }) {
    expect([charged.has(entry), heap.targets(entry).includes(key.object)]).toEqual([true, true]);
    checkHolder(heap, key);
  },
};

/** Returns the objects that are blamed. */
export function checkHeapClaims(trace): Set<number> {
  const heap = heapOf(trace);
  const strong = Map.groupBy(
    [...heap.site.keys()].flatMap((to) => Array.from(heap.data.referrersTo(to), (from) => [from, to])),
    ([from]) => from,
  );
  Object.assign(heap, {
    sites: heap.data.rows('sites'),
    strong: (from) => (strong.get(from) ?? []).map(([, to]) => to),
  });
  const total = heap.bytesOf(heap.site.keys().filter((object) => !isDeadArea(heap.siteOf(object).area)));
  let blamed = new Set<number>();
  for (const finding of trace.findings()) {
    let pile;
    for (const claim of finding.heapClaims ?? []) {
      if (claim.claim !== 'charged') CHECKS[claim.claim](heap, claim, pile);
      else {
        const charged = heap.below(
          claim.held.map(({ object }) => object),
          new Set(claim.except),
        );
        pile = { ...claim, charged };
        for (const held of claim.held) checkHolder(heap, held);
        expect([heap.bytesOf(charged), charged.isDisjointFrom(blamed)]).toEqual([claim.bytes, true]);
        const said = `${finding.title} ${finding.text}`;
        if (!['unreachable-blocks', 'leftover-pointers'].includes(finding.rule))
          expect(said).toContain(`${formatShare(claim.bytes, total)} of `);
        expect(said).toContain(formatBytes(claim.bytes));
        blamed = blamed.union(charged);
      }
    }
    if (finding.location) expect(finding.locationLabel ?? finding.kind).not.toMatch(/^(leak|waste)$/);
  }
  const onMemory = trace
    .findings()
    .filter(({ kind, timeline }) => ['leak', 'waste'].includes(kind) && !timeline);
  expect(sum(onMemory.map(({ bytes }) => bytes ?? 0))).toBeLessThanOrEqual(total);
  return blamed;
}
