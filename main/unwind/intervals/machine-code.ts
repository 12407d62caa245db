// Derives unwind rules from a module's machine code, for functions without tables.
// Addresses are those stated in its file.
import { lazy } from '../../../shared/util/lazy.ts';
import type { Elf } from '../../debuginfo/elf.ts';
import { RangeIndex } from '../../debuginfo/range-index.ts';
import { memoize } from '../../models/memoize.ts';
import { type Architecture, X86_64 } from '../../target/architecture.ts';
import type { AddressRange } from '../../target/module.ts';
import { Aarch64Instructions } from './aarch64.ts';
import { Bounds, type StartsAround } from './bounds.ts';
import { answerIn, type CodeAnalysis, newCodeAnalysis, type RuleInterval } from './code-analysis.ts';
import { CodeBytes } from './code-bytes.ts';
import { NoReturn } from './no-return.ts';
import type { Program } from './flow.ts';
import { conventionOf, type State } from './frame-state.ts';
import { type Arrival, stretchAt, surveyStretch } from './loose-code.ts';
import { type Interval, intervalAt, intervalRule } from './routine.ts';
import { type Survey, surveyRegion } from './survey.ts';
import { X86Instructions } from './x86-64.ts';

const MAX_JUMPS_TRIED = 8;
const MAX_TAIL_CALLS = 32;

export class MachineCode {
  /** Null if the address is in no code that could be understood. */
  readonly intervalAt: (address: number) => RuleInterval | null;
  /** Where the call before an address goes: NaN if that may be anywhere, and null if there is no call. */
  readonly callBefore: (address: number) => number | null;
  /** Where the tail calls of a function lead, and theirs in turn. NaN stands for anywhere. */
  readonly tailCallsFrom: (entry: number) => ReadonlySet<number>;
  private readonly program: () => Program;
  /** The intervals that were known from the start. */
  private readonly earlier: () => RangeIndex<RuleInterval>;
  private readonly regions: Map<string, Survey> | null;

  /**
   * Without `isCached` it keeps only where functions start, and analyses one again each time it is asked.
   * `openAnalysis` is called at the first question, and what it gives is added to.
   */
  constructor(
    elf: Elf,
    architecture: Architecture,
    described: StartsAround,
    isCached: boolean,
    openAnalysis = newCodeAnalysis,
  ) {
    const analysis = lazy(openAnalysis);
    this.program = lazy(() => {
      const code = new CodeBytes(elf);
      const instructions =
        architecture === X86_64 ? new X86Instructions(code) : new Aarch64Instructions(code);
      const bounds = new Bounds(code, instructions, described, analysis().references);
      const noReturn = new NoReturn(code, instructions, bounds);
      return { code, instructions, bounds, noReturn, convention: conventionOf(architecture) };
    });
    this.regions = isCached ? new Map() : null;
    this.earlier = lazy(() => {
      const index = new RangeIndex<RuleInterval>();
      for (const interval of new Set(analysis().intervals.values()))
        if (interval) index.add(interval.start, interval.end, interval);
      return index;
    });
    const cached = <T>(answers: (all: CodeAnalysis) => Map<number, T>, find: (address: number) => T) =>
      isCached ? (address: number): T => answerIn(answers(analysis()), address, find) : find;
    this.intervalAt = cached(
      ({ intervals }) => intervals,
      (address) => this.earlier().at(address) ?? this.findRule(address),
    );
    this.callBefore = cached(
      ({ calls }) => calls,
      (address) => this.findCall(address),
    );
    this.tailCallsFrom = cached(
      ({ tailCalls }) => tailCalls,
      (entry) => this.findTailCalls(entry),
    );
  }

  private findRule(address: number): RuleInterval | null {
    const interval = this.findInterval(address);
    if (!interval) return null;
    const { start, end, routine } = interval;
    const rule = intervalRule(interval, this.program().convention);
    return {
      start,
      end,
      rule,
      functionStart: routine.start,
      entry: routine.isFunction ? routine.start : NaN,
    };
  }

  private findCall(address: number): number | null {
    const { code, instructions } = this.program();
    const targets = code.rangeAt(address - 1)
      ? instructions.callsBefore(address).map(({ target }) => target)
      : [];
    const direct = targets.find((target) => code.rangeAt(target));
    if (direct !== undefined) return code.rangeAt(direct)?.isStubs ? NaN : direct;
    return targets.some(Number.isNaN) ? NaN : null;
  }

  private findTailCalls(entry: number): Set<number> {
    const { code } = this.program();
    const reached = new Set([entry]);
    for (const address of reached) {
      const isOpen = reached.size > MAX_TAIL_CALLS || code.rangeAt(address)?.isStubs !== false;
      const routine = isOpen ? undefined : this.findInterval(address)?.routine;
      if (!routine) return new Set([NaN]);
      for (const target of [routine.start, ...routine.exits]) reached.add(target);
    }
    return reached;
  }

  private findInterval(address: number): Interval | undefined {
    const region = this.regionAt(address);
    if (!region) return undefined;
    return (
      intervalAt(region.intervals, address) ??
      intervalAt(this.stretchAt(region, address, true)?.intervals ?? [], address)
    );
  }

  private regionAt(address: number): Survey | null {
    const program = this.program();
    const range = program.bounds.regionAt(address);
    return range && this.surveyed('region', range, () => surveyRegion(program, range));
  }

  /** `isDeep` counts jumps from other loose code too, as from a landing pad to a cold part. */
  private stretchAt(region: Survey, address: number, isDeep: boolean): Survey | null {
    const program = this.program();
    const stateAt = (site: number): State | undefined => {
      const source = this.regionAt(site);
      if (!source || intervalAt(source.intervals, site)) return source?.exits.get(site);
      return isDeep ? this.stretchAt(source, site, false)?.exits.get(site) : undefined;
    };
    const arrivalAt: Arrival = memoize(Infinity, (target: number) =>
      program.bounds.references
        .anywhere('jump', target)
        .filter((site) => site < region.start || site >= region.end)
        .take(MAX_JUMPS_TRIED)
        .map(stateAt)
        .find((state) => state !== undefined),
    );
    const range = stretchAt(region, address, arrivalAt);
    const kind = isDeep ? 'deep' : 'shallow';
    return range && this.surveyed(kind, range, () => surveyStretch(program, region, range, arrivalAt));
  }

  private surveyed(kind: string, { start, end }: AddressRange, make: () => Survey): Survey {
    const key = `${kind} ${start} ${end}`;
    const survey = this.regions?.get(key) ?? make();
    this.regions?.set(key, survey);
    return survey;
  }
}
