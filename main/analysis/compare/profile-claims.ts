// What stands out between two profiles.
import type { ChangeClaim, FunctionChange, Profile } from '../../../shared/contract.ts';
import { named } from '../../../shared/text/names.ts';
import { sampleWeight } from '../findings/samples/measures.ts';

export type FunctionClaim = Extract<ChangeClaim, { kind: 'function' }>;

const MAX_EACH_WAY = 3;
const MIN_SHARE = 0.02;
/** Counts of samples vary by about their square root. A change within so many of those may be chance. */
const MIN_DEVIATIONS = 3;
/** With this much of a change in a function's own code, the libraries that it calls are not mentioned. */
const OWN_SHARE = 0.8;

/** `rows` have their earlier weights multiplied by `scale`. The largest change comes first. */
export function clearChanges(
  rows: FunctionChange[],
  before: Profile,
  after: Profile,
  scale: number,
): FunctionChange[] {
  const change = ({ self, selfBefore }: FunctionChange): number => Math.abs(self - selfBefore);
  const earlier = sampleWeight(
    before,
    rows.map(({ selfBefore }) => selfBefore),
    scale,
  );
  const later = sampleWeight(
    after,
    rows.map(({ self }) => self),
  );
  const deviation = ({ self, selfBefore }: FunctionChange): number =>
    Math.sqrt(self * later + selfBefore * earlier);
  const least = Math.max(after.total, before.total * scale) * MIN_SHARE;
  return rows
    .filter((row) => change(row) >= least && change(row) > MIN_DEVIATIONS * deviation(row))
    .sort((a, b) => change(b) - change(a));
}

const changeOf = ({ self, selfBefore }: FunctionChange): number => self - selfBefore;

/**
 * Increases come first. `owned` are the changes of the program's functions with library frames hidden. They stand
 * for the `plain` ones where library code has a part in them.
 */
export function functionClaims(
  plain: FunctionChange[],
  owned: FunctionChange[],
  after: Profile,
  scale: number,
): FunctionClaim[] {
  const isExplained = (row: FunctionChange): boolean =>
    plain.some((own) => own.id === row.id && changeOf(own) / changeOf(row) >= OWN_SHARE);
  const wider = owned.filter((row) => !isExplained(row));
  const rows = [
    ...wider.map((row) => ({ row, withLibrary: true })),
    ...plain
      .filter(({ id }) => !wider.some((row) => row.id === id))
      .map((row) => ({ row, withLibrary: false })),
  ];
  // A caller comes before the library function that it called, although their changes are about the same.
  const rank = ({ row, withLibrary }: (typeof rows)[number]): number =>
    Math.abs(changeOf(row)) / (withLibrary ? OWN_SHARE : 1);
  rows.sort((a, b) => rank(b) - rank(a));
  return [true, false]
    .flatMap((isUp) => rows.filter(({ row }) => changeOf(row) > 0 === isUp).slice(0, MAX_EACH_WAY))
    .map(({ row, withLibrary }) => ({
      kind: 'function',
      function: named(row),
      self: [row.selfBefore, row.self],
      withLibrary,
      unit: after.unit,
      shareOf: scale === 1 ? null : after.total,
      subject: row.frame === null ? null : { kind: 'frame', frame: row.frame },
    }));
}
