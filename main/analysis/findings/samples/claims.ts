// Finds what stands out in one profile, as claims.
import type { BusyClaim, SampleClaim } from '../../../../shared/contract.ts';
import { firstIndexes, keptWhere } from '../../../models/columns.ts';
import { NO_STACK } from '../../../models/stacks.ts';
import { isAtDefinition } from '../../calls/counterparts.ts';
import { isUnknown } from '../../calls/frame-roles.ts';
import { keyWeights } from '../../calls/key-weights.ts';
import { shapeOf, totalsOf } from '../../weighted-tree.ts';
import type { Attribution, SampleEvidence } from './attribution.ts';

/** These are shares of the busy weight. */
export const HOT_SHARE = 0.25;
/** Where none has that, this much is enough for each of a few that have most of it between them. */
const WARM_SHARE = 0.15;
const ACTIVITY_SHARE = 0.2;
const BRANCH_SHARE = 0.5;
/** With more stacks cut than this, the totals of outer functions mean little. */
const MAX_CUT_SHARE = 0.1;
/** A function that is in this much of the stacks with any of the program's code is only the way in. */
const TRUNK_SHARE = 0.9;
/** Of a finding's weight: less is not worth a sentence. */
const DETAIL_SHARE = 0.1;
const MAX_DETAILS = 2;
const MAX_PATH = 4;

export type Spending = Extract<SampleClaim, { claim: 'spent-on' }>['activity'];

/** Some stacks, and the heaviest of the frames by which they were grouped. */
interface Group {
  frame: number;
  weight: number;
  stacks: Int32Array;
}

/** A stack that a stack ends with, or `NO_STACK`. */
type EndOf = (stack: number) => number;

export class ProfileClaims {
  private readonly evidence: SampleEvidence;
  private readonly charged: Attribution;
  private readonly weights: Float64Array;
  private readonly basis: BusyClaim;
  private readonly sampled: Int32Array;

  constructor(evidence: SampleEvidence, charged: Attribution, weights: Float64Array, basis: BusyClaim) {
    this.evidence = evidence;
    this.charged = charged;
    this.weights = weights;
    this.basis = basis;
    this.sampled = keptWhere(firstIndexes(weights.length), (stack) => weights[stack] > 0);
  }

  /** A list of claims for each finding, heaviest first. `told` is an activity that has a finding already. */
  find(activities: Spending[], told: Spending | null): SampleClaim[][] {
    const { busy } = this.basis;
    const active = keptWhere(this.sampled, (stack) => this.charged.activity[stack] !== NO_STACK);
    const spent = activities
      .filter((activity) => activity !== told)
      .map((activity) => ({
        activity,
        stacks: keptWhere(active, (stack) => this.activityOf(stack) === activity),
      }))
      .map((one) => ({ ...one, weight: this.sum(one.stacks) }))
      .filter(({ weight }) => weight >= busy * ACTIVITY_SHARE);
    const allTold = new Set<string | null>([
      ...spent.map(({ activity }) => activity),
      ...(told ? [told] : []),
    ]);
    const isNews = ({ stacks, weight }: Group): boolean =>
      this.sum(keptWhere(stacks, (stack) => allTold.has(this.activityOf(stack)))) <= weight / 2;
    const warm = this.byFunction(this.sampled, (stack) => this.charged.owner[stack], busy * WARM_SHARE);
    const hottest = warm.filter(({ weight }) => weight >= busy * HOT_SHARE);
    const isMost = warm.reduce((sum, { weight }) => sum + weight, 0) > busy * BRANCH_SHARE;
    const hot = hottest.length === 0 && isMost ? warm : hottest;
    const found = [
      ...spent.map(({ activity, stacks, weight }) => ({
        weight,
        claims: [{ claim: 'spent-on', activity, weight } as const, ...this.lines(stacks, weight)],
      })),
      ...hot.filter(isNews).map((group) => ({ weight: group.weight, claims: this.owned(group) })),
    ].sort((a, b) => b.weight - a.weight);
    const other = hot.length === 0 ? (this.hotLeaf(isNews) ?? this.hotBranch()) : null;
    return [...found.map(({ claims }) => claims), ...(other ? [other] : [])].map((claims) => [
      this.basis,
      ...claims,
    ]);
  }

  private owned({ frame, weight, stacks }: Group): SampleClaim[] {
    const { owner, callee } = this.charged;
    const { frames, stacks: all } = this.evidence;
    const own = keptWhere(stacks, (stack) => callee[stack] === NO_STACK);
    const [self, inlined] = [this.sum(own), this.sum(keptWhere(own, (stack) => owner[stack] !== stack))];
    const isLined = frames.map((record) => !isAtDefinition(record));
    const hasLine = (stack: number): boolean => isLined[all.frame[owner[stack]]];
    const callees = this.byFunction(stacks, (stack) => callee[stack], weight * DETAIL_SHARE);
    return [
      { claim: 'owns', frame, weight, self, inlined },
      ...this.lines(keptWhere(stacks, hasLine), weight),
      ...details(callees).map((group) => this.through(stacks, group.frame)),
      ...this.path(stacks, weight),
    ];
  }

  /** A compiler inlines a function at one time and calls it at another, so both count. */
  private through(stacks: Int32Array, frame: number): SampleClaim {
    const { stacks: all, frameFunction } = this.evidence;
    const isUnder = new Uint8Array(all.parent.length);
    for (let stack = 0; stack < isUnder.length; stack++) {
      const owner = this.charged.owner[stack];
      if (owner === NO_STACK || owner === stack) continue;
      isUnder[stack] =
        isUnder[all.parent[stack]] | Number(frameFunction[all.frame[stack]] === frameFunction[frame]);
    }
    return { claim: 'through', frame, weight: this.sum(keptWhere(stacks, (stack) => isUnder[stack] === 1)) };
  }

  /** A library's function that many call, or whose callers are not known. */
  private hotLeaf(isNews: (group: Group) => boolean): SampleClaim[] | null {
    const leaf = this.byFunction(this.sampled, (stack) => stack, this.basis.busy * HOT_SHARE).find(
      (group) => !isUnknown(this.evidence.frames[group.frame]) && isNews(group),
    );
    if (!leaf) return null;
    const { frame, weight, stacks } = leaf;
    return [{ claim: 'runs', frame, weight }, ...this.lines(stacks, weight)];
  }

  /** The innermost of the program's functions under which most of the weight lies. */
  private hotBranch(): SampleClaim[] | null {
    const { busy, cut } = this.basis;
    if (cut > busy * MAX_CUT_SHARE) return null;
    const { stacks, frameFunction, frames } = this.evidence;
    const { owner } = this.charged;
    // Node 0 is a root, so each stack's node is one further on.
    const [parent, item] = [0, 1].map(() => new Int32Array(stacks.parent.length + 1));
    const self = new Float64Array(parent.length);
    for (let stack = 0; stack < owner.length; stack++) parent[stack + 1] = stacks.parent[stack] + 1;
    item.set(stacks.frame, 1);
    self.set(this.weights, 1);
    const nodeTotal = totalsOf(parent, self);
    const { total } = keyWeights(
      shapeOf(parent, item),
      { ofItem: frameFunction, count: frames.length },
      self,
      nodeTotal,
    );
    const most = this.sum(keptWhere(this.sampled, (stack) => owner[stack] !== NO_STACK)) * TRUNK_SHARE;
    const totalAt = (stack: number): number => total[frameFunction[stacks.frame[stack]]];
    const fits = (stack: number): boolean =>
      owner[stack] === stack && totalAt(stack) > busy * BRANCH_SHARE && totalAt(stack) < most;
    const best = keptWhere(firstIndexes(owner.length), fits)
      .sort((a, b) => totalAt(a) - totalAt(b) || nodeTotal[b + 1] - nodeTotal[a + 1] || b - a)
      .at(0);
    return best === undefined
      ? null
      : [{ claim: 'leads-to', frame: stacks.frame[best], weight: totalAt(best) }];
  }

  /** Of the owners of some stacks. Without lines, their functions. */
  private lines(stacks: Int32Array, whole: number): SampleClaim[] {
    const { frames, frameFunction } = this.evidence;
    const lineOf = (frame: number): string =>
      `${frameFunction[frame]} ${frames[frame].location?.line} ${frames[frame].location?.file}`;
    const groups = this.grouped(stacks, (stack) => this.charged.owner[stack], whole * DETAIL_SHARE, lineOf);
    return details(groups).map((group) => ({ claim: 'at-line', ...group }));
  }

  /** Follows the heaviest callers outwards, for as long as they have half of `whole`. */
  private path(stacks: Int32Array, whole: number): SampleClaim[] {
    const { owner, caller } = this.charged;
    const steps: Group[] = [];
    const ownerAt = (stack: number): number =>
      steps.reduce((inner) => (inner === NO_STACK ? inner : caller[inner]), owner[stack]);
    while (steps.length < MAX_PATH) {
      const next = this.byFunction(steps.at(-1)?.stacks ?? stacks, ownerAt, whole / 2).at(0);
      if (!next) break;
      steps.push(next);
    }
    if (steps.length < 2) return [];
    const frames = steps.map(({ frame }) => frame).reverse();
    return [{ claim: 'reached-by', frames, weight: steps[steps.length - 1].weight }];
  }

  private byFunction(stacks: Int32Array, endOf: EndOf, least: number): Group[] {
    return this.grouped(stacks, endOf, least, (frame) => this.evidence.frameFunction[frame]);
  }

  /** By the key of the innermost frame of each one's `endOf`: the groups that weigh at least `least`, heaviest first. */
  private grouped(
    stacks: Int32Array,
    endOf: EndOf,
    least: number,
    keyOf: (frame: number) => string | number,
  ): Group[] {
    const frameOf = this.evidence.stacks.frame;
    const byFrame = new Float64Array(this.evidence.frames.length);
    for (let at = 0; at < stacks.length; at++) {
      const end = endOf(stacks[at]);
      if (end !== NO_STACK) byFrame[frameOf[end]] += this.weights[stacks[at]];
    }
    const frames = firstIndexes(byFrame.length).filter((frame) => byFrame[frame] > 0);
    return Array.from(Map.groupBy(frames, keyOf).values())
      .map((same) => ({ same, weight: same.reduce((sum, frame) => sum + byFrame[frame], 0) }))
      .filter(({ weight }) => weight >= least)
      .sort((a, b) => b.weight - a.weight)
      .map(({ same, weight }) => {
        const members = new Set(same);
        const frame = same.reduce((best, other) => (byFrame[other] > byFrame[best] ? other : best));
        return { frame, weight, stacks: keptWhere(stacks, (stack) => members.has(frameOf[endOf(stack)])) };
      });
  }

  private activityOf(stack: number): string | null {
    const start = this.charged.activity[stack];
    return start === NO_STACK ? null : this.evidence.roles.activityOf(this.evidence.stacks.frame[start]);
  }

  private sum(stacks: Int32Array): number {
    let sum = 0;
    for (let at = 0; at < stacks.length; at++) sum += this.weights[stacks[at]];
    return sum;
  }
}

const details = (groups: Group[]): Omit<Group, 'stacks'>[] =>
  groups.slice(0, MAX_DETAILS).map(({ frame, weight }) => ({ frame, weight }));
