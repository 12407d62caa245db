// One holder with very many alike objects, and globals that hold much.
import type { Finding } from '../../../shared/contract.ts';
import { formatBytes, formatCount, formatShare, plural } from '../../../shared/format.ts';
import { code } from '../../../shared/names.ts';
import { isSharedSite, type Site } from '../../models/heap.ts';
import { at, fact, type HeapEvidence, standsOut } from './evidence.ts';
import { type Holder, holderOf, leadsToMost, nearestPlace } from './holders.ts';
import { sumOf } from './sampling.ts';

const MANY = 1000;
const MIN_SHARE = 0.1;

/** A group of the retained tree, with the site that built most of it and the member that retains most. */
interface Group {
  index: number;
  count: number;
  total: number;
  /** The part of `total` that other processes share, and so is no fault of this one. */
  shared: number;
  site: Site;
  example: number;
  parent: Group | null;
  children: Group[];
}

function describeGroups({ groups, groupSites, sites }: HeapEvidence): Group[] {
  const described = new Map<number, Group>();
  const parts = Map.groupBy(groupSites, ({ group }) => group);
  groups.forEach(({ count, total, parent: above }, index) => {
    const own = parts.get(index);
    if (!own) return;
    const { site } = own.reduce((most, part) => (part.count > most.count ? part : most));
    const { example } = own.reduce((most, part) =>
      part.exampleRetained > most.exampleRetained ? part : most,
    );
    const parent = described.get(above) ?? null;
    const shared = sumOf(own, (part) => (isSharedSite(sites[part.site]) ? part.bytes : 0));
    const group = { index, count, total, shared, site: sites[site], example, parent, children: [] };
    parent?.children.push(group);
    described.set(index, group);
  });
  const all = [...described.values()];
  for (const { parent, shared } of all.toReversed()) if (parent) parent.shared += shared;
  return all;
}

const heaviestChild = ({ children }: Group): Group | undefined =>
  children.toSorted((a, b) => b.total - a.total).at(0);

function* ancestors({ parent }: Group): Generator<Group> {
  for (let above = parent; above; above = above.parent) yield above;
}

/** Its members are the links of strings, where a language makes those of lists. */
function isText(evidence: HeapEvidence, group: Group | undefined): boolean {
  const contents = evidence.contents();
  if (!group || contents?.roleOf(group.site) !== 'cell') return false;
  // In a list of strings the largest member is a link of the outer list, so the holder of its contents counts too.
  const below = heaviestChild(group);
  return [group.example, ...(below ? [evidence.dominator()[below.example]] : [])].some((cell) =>
    contents.holdsCharacter?.(evidence.address()[cell]),
  );
}

/** What a container holds: the first of its heaviest descendants that is no container itself. Strings stay whole. */
function entriesOf(evidence: HeapEvidence, container: Group): Group {
  let group = container;
  while (group.site.category === 'collection' && !isText(evidence, group)) {
    const child = heaviestChild(group);
    if (!child || child.count < MANY || isText(evidence, child)) break;
    group = child;
  }
  return group;
}

function largeGlobal(
  evidence: HeapEvidence,
  holder: Holder,
  bytes: number,
  content: Group | undefined,
): Finding {
  const { noun, lifetime, remedy } = evidence.traits.wording.global;
  const entries = content && entriesOf(evidence, content);
  const what = entries ? `${formatCount(entries.count)} ${code(entries.site.name)}` : 'its value';
  return {
    kind: 'leak',
    rule: 'large-global',
    title: `${holder.phrase} holds ${formatShare(bytes, evidence.totalBytes)} of the heap.`,
    text: `${noun}${at(holder.site.location)} keeps ${what} (${formatBytes(bytes)}) ${lifetime}.`,
    evidence: [
      fact(`${holder.phrase} retains ${formatBytes(bytes)}`, holder.site, holder.subject),
      ...(entries ? [fact(`${what} in it`, entries.site, { kind: 'group', group: entries.index })] : []),
    ],
    remedy,
    bytes,
    location: holder.site.location ?? entries?.site.location ?? null,
    subject: holder.subject,
    deadlock: null,
  };
}

/** A collection that is one object has a table, which grows with its entries. */
function withTable({ groups }: HeapEvidence, { total, parent }: Group): number {
  return (
    total + (parent?.site.category === 'collection' && parent.count === 1 ? groups[parent.index].self : 0)
  );
}

function accumulation(evidence: HeapEvidence, holder: Holder, container: Group): Finding {
  const bytes = withTable(evidence, container);
  const entries = entriesOf(evidence, container);
  const owners = container.parent?.site.kind === holder.site.kind ? container.parent.count : 1;
  const isShared =
    container.parent === null ||
    (owners === 1 && holder.isNamed && evidence.retained()[holder.object] * 2 < bytes);
  const verb = isShared ? 'reach' : 'hold';
  const who =
    owners > 1
      ? `${formatCount(owners)} of ${code(holder.site.name)} ${verb}`
      : `${holder.phrase} ${isShared ? 'reaches' : 'holds'}`;
  const place = entries.site.location
    ? entries.site
    : container.site.location
      ? container.site
      : nearestPlace(evidence, container.example);
  const hasText = [entries, heaviestChild(entries)].some((group) => isText(evidence, group));
  const noun = entries.site.category !== 'collection' ? 'values' : hasText ? 'nodes with strings' : 'nodes';
  const values = `${formatCount(entries.count)} ${code(entries.site.name)} ${noun}`;
  const containerName = container.site.name.replace(/\.\w+$/, '');
  const inside = entries === container ? '' : ` in ${code(containerName)}`;
  const built = entries.site.location ? `, built${at(entries.site.location)}` : '';
  const subject = { kind: 'group', group: entries.index } as const;
  return {
    kind: 'leak',
    rule: 'accumulation',
    title: `${who} ${formatShare(bytes, evidence.totalBytes)} of the heap.`,
    text: `That is ${formatBytes(bytes)}: ${values}${inside}${built}.${isShared ? ` Other ${container.parent ? 'objects' : 'roots'} reach them too.` : ''}`,
    evidence: [
      fact(`${values} retain ${formatBytes(entries.total)}`, entries.site, subject),
      ...(entries === container
        ? []
        : [
            fact(
              `${plural(container.count, `${code(container.site.name)} node`)} hold them`,
              container.site,
              { kind: 'group', group: container.index },
            ),
          ]),
      fact(`The holder: ${holder.site.name}`, nearestPlace(evidence, holder.object), holder.subject),
    ],
    remedy: evidence.traits.wording.accumulation,
    bytes,
    location: place?.location ?? null,
    subject,
    deadlock: null,
  };
}

/** `chained` are the kinds of thunk that form chains. */
export function findAccumulations(evidence: HeapEvidence, chained: ReadonlySet<string>): Finding[] {
  const isCode = ({ site }: Group): boolean => evidence.traits.codeKinds.includes(site.kind);
  const large = describeGroups(evidence).filter(
    (group) =>
      standsOut(withTable(evidence, group) - group.shared, evidence, MIN_SHARE) &&
      ![group, ...ancestors(group)].some(isCode),
  );
  const isMany = ({ count, site }: Group): boolean => count >= MANY && !isSharedSite(site);
  const explained = new Set<number>();
  const findings: Finding[] = [];
  for (const group of large.filter((candidate) => isMany(candidate) && !ancestors(candidate).some(isMany))) {
    const holder = holderOf(evidence, group.example);
    for (const { example } of ancestors(group)) explained.add(example);
    // Chains of thunks, deep stacks and crowds of threads have findings of their own.
    const isChain = group.site.category === 'thunk' && chained.has(group.site.kind);
    if (isChain || !group.site.counted || group.site.category === 'thread') continue;
    const isDominated =
      group.parent?.site.kind === holder.site.kind || evidence.retained()[holder.object] * 2 >= group.total;
    if (holder.isNamed && !isDominated && !leadsToMost(evidence, holder, group.index, group.count)) continue;
    if (holder.site.category !== 'global') findings.push(accumulation(evidence, holder, group));
    else
      findings.push(
        largeGlobal(evidence, holder, Math.max(group.total, evidence.retained()[holder.object]), group),
      );
  }
  for (const global of large.filter(
    ({ site, example }) => site.category === 'global' && !explained.has(example),
  )) {
    const content = heaviestChild(global);
    if (
      content &&
      content.total * 2 > global.total &&
      content.site.counted &&
      content.site.category !== 'mutable'
    ) {
      findings.push(largeGlobal(evidence, holderOf(evidence, content.example), global.total, content));
    }
  }
  // Entries that are also held from elsewhere form a second group, which says nothing new.
  const holderOfFinding = ({ rule, subject, evidence: facts, location }: Finding): string =>
    JSON.stringify(rule === 'accumulation' ? [facts.at(-1)?.subject, location] : subject);
  const largestFirst = findings.toSorted((a, b) => (b.bytes ?? 0) - (a.bytes ?? 0));
  return [...Map.groupBy(largestFirst, holderOfFinding).values()].map(([first]) => first);
}
