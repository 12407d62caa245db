// What stands out between two profiles.
import type { ChangeClaim, FunctionChange, Profile } from '../../../shared/contract.ts';
import { named } from '../../../shared/text/names.ts';

const MAX_EACH_WAY = 3;
const MIN_SHARE = 0.02;
/** Counts of samples vary by about their square root. A change within so many of those may be chance. */
const MIN_DEVIATIONS = 3;

/** What one sample weighs. Without times, a record may stand for many, and then no more than the least of `weights`. */
function sampleWeight({ total, samples, duration }: Profile, weights: number[], scale: number): number {
  const mean = samples > 0 ? (total * scale) / samples : 0;
  return duration === null ? Math.min(mean, ...weights.filter((weight) => weight > 0)) : mean;
}

/** `rows` have their earlier weights multiplied by `scale`. Increases come first. */
export function functionClaims(
  rows: FunctionChange[],
  before: Profile,
  after: Profile,
  scale: number,
): ChangeClaim[] {
  const change = ({ self, selfBefore }: FunctionChange): number => Math.abs(self - selfBefore);
  const earlier = sampleWeight(
    before,
    rows.map(({ selfBefore }) => selfBefore),
    scale,
  );
  const later = sampleWeight(
    after,
    rows.map(({ self }) => self),
    1,
  );
  const deviation = ({ self, selfBefore }: FunctionChange): number =>
    Math.sqrt(self * later + selfBefore * earlier);
  const least = Math.max(after.total, before.total * scale) * MIN_SHARE;
  const clear = rows
    .filter((row) => change(row) >= least && change(row) > MIN_DEVIATIONS * deviation(row))
    .sort((a, b) => change(b) - change(a));
  return [true, false]
    .flatMap((isUp) => clear.filter((row) => row.self > row.selfBefore === isUp).slice(0, MAX_EACH_WAY))
    .map((row) => ({
      kind: 'function',
      function: named(row),
      self: [row.selfBefore, row.self],
      unit: after.unit,
      shareOf: scale === 1 ? null : after.total,
      subject: row.frame === null ? null : { kind: 'frame', frame: row.frame },
    }));
}
