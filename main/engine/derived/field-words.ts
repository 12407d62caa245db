// Puts the names of fields into sentences that were written without the source.
import type { ChangeClaim, Finding, LockName, Named } from '../../../shared/contract.ts';
import { type Claim, claimNamed, type Held } from '../../../shared/contract/heap-claims.ts';
import { code } from '../../../shared/text/names.ts';
import { capitalised, thingPhrase, withArticle } from '../../analysis/findings/heap/holder-words.ts';
import { ROOT, targetOf } from '../../models/heap.ts';
import { CHUNK_LENGTH } from '../../store/chunks.ts';
import type { TraceData } from '../trace-data.ts';
import { edgeBetween, edgeText } from './edges.ts';
import type { FieldNames } from './field-names.ts';
import { waitRecords } from './wait-records.ts';

const MAX_HOLDERS = 100;
const MAX_SAMPLES = 50;
const LOCK_IN_RECORD = /in (pointer \d+) of `([^`]*)`/;

/** `to` is null where the name is not known. */
interface Change {
  from: string;
  to: string | null;
}

/** Null unless they are all one value. */
const sole = <T>(values: (T | null)[]): T | null => (new Set(values).size === 1 ? values[0] : null);

/** A phrase that stands for several things changes only if it does so alike for all. */
function rewriter(changes: Change[]): (text: string) => string {
  const agreed = [...Map.groupBy(changes, ({ from }) => from)].flatMap(([from, same]) => {
    const to = sole(same.map((change) => change.to));
    return to === null
      ? []
      : [
          [from, to],
          [capitalised(from), capitalised(to)],
        ];
  });
  return (text) => agreed.reduce((result, [from, to]) => result.replaceAll(from, () => to), text);
}

export class FieldWords {
  private readonly data: TraceData;
  private readonly names: FieldNames;

  constructor(data: TraceData, names: FieldNames) {
    this.data = data;
    this.names = names;
  }

  finding(finding: Finding): Finding {
    const { heapClaims, title, text, evidence } = finding;
    const [also, lazy] = [claimNamed(heapClaims, 'also-held'), claimNamed(heapClaims, 'unevaluated')];
    const field = lazy && this.lazyField(lazy);
    const rewrite = rewriter([
      ...this.holders([...(claimNamed(heapClaims, 'charged')?.held ?? []), ...(also ? [also.from] : [])]),
      ...this.locksIn([title, text, ...evidence.map((fact) => fact.text)].join()),
      ...(field ? [{ from: ', a field is an', to: `, the field ${code(field)} is an` }] : []),
    ]);
    return {
      ...finding,
      title: rewrite(title),
      text: rewrite(text),
      evidence: evidence.map((fact) => ({ ...fact, text: rewrite(fact.text) })),
    };
  }

  claim(claim: ChangeClaim): ChangeClaim {
    if (claim.kind !== 'holder') return claim;
    const { words } = claim;
    return { ...claim, words: { ...words, phrase: rewriter(this.holders(words.held ?? []))(words.phrase) } };
  }

  lockName(name: LockName | null, lock: number | undefined): LockName | null {
    const match = name && LOCK_IN_RECORD.exec(name.phrase);
    const field = match && lock !== undefined && this.lockField(lock, match[1], match[2]);
    if (!field) return name;
    return {
      short: field,
      phrase: `${name.phrase.slice(0, match.index)}in the field ${code(field)} of ${code(match[2])}`,
    };
  }

  /** `TVar in Server (pointer 2)`. */
  retainer(retainer: Named): Named {
    const { data, names } = this;
    const [, holder, label] = / in (\S+) \((pointer \d+)\)$/.exec(retainer.fullName) ?? [];
    if (!label) return retainer;
    const field = sole(
      data.rows('sites').flatMap(({ fullName }, site) => {
        const example = data.rows('siteExamples').at(site)?.example ?? ROOT;
        const edges = fullName === holder && example !== ROOT ? names.edgesOf(example) : [];
        return edges.filter((edge) => edgeText(data, edge) === label).map((edge) => names.of(example, edge));
      }),
    );
    const rewrite = rewriter([{ from: `(${label})`, to: field && `(${field})` }]);
    return { ...retainer, name: rewrite(retainer.name), fullName: rewrite(retainer.fullName) };
  }

  private holders(held: Held[]): Change[] {
    if (held.length > MAX_HOLDERS) return [];
    return held.flatMap(({ object, holder }): Change[] => {
      const isVariable = holder.by === 'variable';
      const record = isVariable ? holder.referrer : holder.by === 'record' ? holder.object : null;
      if (record === null) return [];
      const thing = thingPhrase(this.data.siteOf(record));
      const name = this.names.holding(record, isVariable ? holder.variable : object);
      const field = name && `the field ${code(name)} of ${thing}`;
      if (!isVariable) return [{ from: `a field of ${thing}`, to: field }];
      const variable = withArticle(this.data.siteOf(holder.variable).name);
      return [{ from: `${variable} in ${thing}`, to: field && `${variable} in ${field}` }];
    });
  }

  private locksIn(text: string): Change[] {
    if (!LOCK_IN_RECORD.test(text)) return [];
    const records = waitRecords(this.data);
    const byLock = new Map(
      this.data.rows('threadWaits').map((wait, row) => [records[row].objects.at(0), wait]),
    );
    return [...byLock]
      .flatMap(([lock, { lockName }]) =>
        lockName && text.includes(lockName.phrase) ? { lock, lockName } : [],
      )
      .slice(0, MAX_HOLDERS)
      .map(({ lock, lockName }) => ({
        from: lockName.phrase,
        to: this.lockName(lockName, lock)?.phrase ?? null,
      }));
  }

  /** The record is the lock's referrer, or that of a box or queue around it. */
  private lockField(lock: number, label: string, record: string): string | null {
    const { data } = this;
    const { module } = data.siteOf(lock);
    const wrappers = new Set([lock]);
    for (const to of wrappers) {
      for (const from of data.referrersTo(to)) {
        const site = data.siteOf(from);
        const edge = site.name === record ? edgeBetween(data, from, to) : -1;
        if (edge >= 0 && edgeText(data, edge) === label) return this.names.of(from, edge);
        const isPart = site.plumbing || (module !== null && site.module === module);
        if (isPart && wrappers.size < MAX_HOLDERS) wrappers.add(from);
      }
    }
    return null;
  }

  /** The field that has such a thunk, if it is the same in the first records that have one. */
  private lazyField({ site, recordSites }: Claim<'unevaluated'>): string | null {
    const { data, names } = this;
    const found: (string | null)[] = [];
    const count = data.rows('siteTallies').reduce((sum, tally) => sum + tally.count, 0);
    for (let start = 0; start < count; start += CHUNK_LENGTH) {
      const sites = data.slice('site', start, Math.min(count, start + CHUNK_LENGTH));
      for (let at = sites.indexOf(site); at >= 0; at = sites.indexOf(site, at + 1)) {
        const record = data.cell('pathParent', start + at);
        if (!recordSites.includes(data.cell('site', record))) continue;
        const edges = names
          .edgesOf(record)
          .filter((edge) => data.cell('site', targetOf(data.cell('edgeTarget', edge))) === site);
        found.push(...edges.map((edge) => names.of(record, edge)));
        if (found.length >= MAX_SAMPLES || found.includes(null)) return sole(found);
      }
    }
    return sole(found);
  }
}
