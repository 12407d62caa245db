// `diff --fail-above`, which fails a build on growth.
import { InvalidArgumentError } from 'commander';
import type { Profile, TraceInfo } from '../../../shared/contract.ts';
import { formatBytes } from '../../../shared/text/format.ts';
import { graphName, graphTotals } from '../../../shared/text/memory.ts';
import { WEIGHT_FORMATS } from '../../../shared/text/profiles.ts';
import { WrongCall } from '../failure.ts';

/** How much growth is allowed. */
export interface Allowance {
  unit: 'bytes' | 'percent';
  amount: number;
  /** As it was given. */
  text: string;
}

const PREFIXES = 'kmgt';

export function parseAllowance(text: string): Allowance {
  const match = /^(\d*\.?\d+) ?(?:(%)|(?:([kmgt])(i)?)?b?)$/i.exec(text);
  if (!match)
    throw new InvalidArgumentError('Give a size such as 500kB, 10MB or 1GiB, or a share such as 5%.');
  const [, number, percent, prefix, binary] = match as (string | undefined)[];
  const power = prefix ? PREFIXES.indexOf(prefix.toLowerCase()) + 1 : 0;
  return {
    unit: percent ? 'percent' : 'bytes',
    amount: Number(number) * (binary ? 1024 : 1000) ** power,
    text,
  };
}

function isAbove(before: number, after: number, { unit, amount }: Allowance): boolean {
  return unit === 'bytes' ? after - before > amount : 100 * (after - before) > amount * before;
}

function growthText(before: number, after: number, { text }: Allowance, format = formatBytes): string {
  return `grew by ${format(after - before)}, from ${format(before)} to ${format(after)}, which is more than ${text}.`;
}

/** It goes by the objects' total. The rest of a process's memory depends on its collector and allocator, so that only warns. */
export function heapVerdict(
  earlier: TraceInfo,
  later: TraceInfo,
  allowance: Allowance | undefined,
): { breach?: string; warning?: string } {
  if (!allowance) return {};
  const name = graphName(earlier, later);
  const [before, after] = [graphTotals(earlier).bytes, graphTotals(later).bytes];
  if (isAbove(before, after, allowance))
    return { breach: `--fail-above: ${name} ${growthText(before, after, allowance)}` };
  if (!earlier.memory || !later.memory || !isAbove(earlier.memory.bytes, later.memory.bytes, allowance))
    return {};
  const growth = growthText(earlier.memory.bytes, later.memory.bytes, allowance);
  return { warning: `--fail-above counts only ${name}. The process’s memory ${growth}` };
}

export function profileBreach(before: Profile, after: Profile, allowance?: Allowance): string | undefined {
  if (!allowance) return undefined;
  if (before.unit !== after.unit)
    throw new WrongCall('--fail-above cannot compare the totals of profiles that have different units.');
  if (allowance.unit === 'bytes' && after.unit !== 'bytes')
    throw new WrongCall(`${after.name} is not in bytes, so give --fail-above a share, such as 5%.`);
  if (!isAbove(before.total, after.total, allowance)) return undefined;
  const growth = growthText(before.total, after.total, allowance, WEIGHT_FORMATS[after.unit]);
  return `--fail-above: the total of ${after.name} ${growth}`;
}
