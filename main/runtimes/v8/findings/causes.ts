// Why a holder in a JavaScript heap is large.
import type { Claim } from '../../../../shared/contract/heap-claims.ts';
import { plural } from '../../../../shared/text/format.ts';
import {
  causeOf,
  type Explanation,
  keepPhrase,
  keptBy,
  MOST,
  type PileView,
} from '../../../analysis/findings/heap/causes.ts';

const SLICE = '(sliced string)';

function findUnsent({ piles, pile, makeup }: PileView): Claim<'unsent'> | null {
  const buffer = makeup.byKind.find(
    ({ site }) => site.name === 'WritableState' && site.module?.startsWith('node:'),
  );
  const isMost = buffer && piles.tree.weight[buffer.example] >= pile.bytes * MOST;
  return isMost ? { claim: 'unsent', state: buffer.example } : null;
}

const UNSENT: Explanation = {
  rule: 'unsent-writes',
  text: 'Most of it is reached through the buffer of a writable stream, which keeps the writes that it has not finished.',
  remedy:
    'Its reader is slower than its writer. Stop when `write` returns false and go on at `drain`, or use `pipeline`. For a WebSocket, watch `bufferedAmount`, and close a client that falls behind.',
  facts: [],
  line: null,
};

export const UNSENT_WRITES = causeOf('unsent', 'structure', findUnsent, () => UNSENT);

export const SLICED_STRINGS = causeOf(
  'captured',
  'contents',
  (view) => keptBy(view, ({ name }) => name === SLICE),
  ({ evidence }, claim) =>
    evidence.sites[claim.site].name !== SLICE
      ? null
      : {
          rule: 'sliced-strings',
          text: `${plural(claim.count, 'sliced string')} ${keepPhrase(claim)} A slice keeps the whole string that it was cut from; the dump does not say how much of it the slice shows.`,
          remedy: `Copy a short part that is to be kept, as \`structuredClone(part)\` does. ${evidence.traits.wording.accumulation}`,
          facts: [],
          line: null,
        },
);
