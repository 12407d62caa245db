// Items that wait in a channel or queue.
import type { Claim } from '../../../../shared/contract/heap-claims.ts';
import { plural } from '../../../../shared/text/format.ts';
import { fact, objectAt, siteOf } from '../../../analysis/findings/evidence.ts';
import {
  causeOf,
  type Context,
  type Explanation,
  MANY,
  MOST,
  type PileView,
} from '../../../analysis/findings/heap/causes.ts';
import { lineOf } from '../../../analysis/findings/heap/finding-lines.ts';
import { madeHere, nameOf, withArticle } from '../../../analysis/findings/heap/holder-words.ts';
import { referrersOf } from '../../../analysis/findings/heap/holders.ts';
import { heaviest } from '../../../analysis/findings/heap/makeup.ts';
import { describeThread, threadFact } from '../../../analysis/findings/thread-places.ts';
import { ROOT } from '../../../models/heap.ts';
import { CHANNEL_CELLS } from '../constructor-names.ts';

/** These keep their items in plain lists. */
const LIST_QUEUES = ['TQueue', 'TBQueue', 'TMQueue', 'TBMQueue'];

function findQueued({ evidence, pile }: PileView): Claim<'queued'> | null {
  const [{ object, holder }] = pile.held;
  if (holder.by !== 'variable' || siteOf(evidence, object).name !== 'list') return null;
  const queue = referrersOf(evidence, holder.variable).find((referrer) =>
    LIST_QUEUES.includes(siteOf(evidence, referrer).name),
  );
  return queue === undefined ? null : { claim: 'queued', queue };
}

function findUnread({ evidence, pile, makeup }: PileView): Claim<'unread'> | null {
  const cells = heaviest(
    makeup.byKind.filter(({ site, count }) => CHANNEL_CELLS.includes(site.name) && count >= MANY),
  );
  if (!cells || cells.weight < pile.bytes * MOST) return null;
  const first = cells.example;
  let reader = evidence.dominatorOf(first);
  while (reader !== ROOT && siteOf(evidence, reader).category !== 'thread')
    reader = evidence.dominatorOf(reader);
  const thread = reader === ROOT ? -1 : evidence.threadObject.indexOf(reader);
  return {
    claim: 'unread',
    sites: cells.sites,
    count: cells.count,
    first,
    reader: thread < 0 ? null : thread,
  };
}

function unread(
  { evidence, charged, entries, isSole }: Context,
  { count, reader, first, sites }: Claim<'unread'>,
): Explanation {
  const who =
    reader === null ? '' : ` Only one thread can reach the first: ${describeThread(evidence, reader)}.`;
  const { holder } = charged.held[0];
  const channel =
    holder.by === 'variable' && holder.referrer !== null ? siteOf(evidence, holder.referrer) : null;
  // Cells of a list, or of another kind of channel, show that the pile has several structures.
  const isMixed =
    !sites.includes(entries.sites[0]) && evidence.sites[entries.sites[0]].category === 'collection';
  return {
    rule: 'unread-channel',
    text: `${isMixed ? 'There is also' : 'They are in'} a channel, where ${isSole ? '' : 'at least '}${plural(count, 'item has', 'items have')} not been read.${who}`,
    remedy:
      'Read from every copy of the channel, or drop it: one that nobody reads keeps all that is written. Write to `newBroadcastTChan`, and bound a queue with `TBQueue`.',
    facts: [
      fact('The first cell', null, objectAt(first)),
      ...(reader === null ? [] : [threadFact(evidence, reader)]),
    ],
    line:
      channel?.category === 'data' ? lineOf(channel, `the ${channel.name} is ${madeHere(evidence)}`) : null,
  };
}

function queued({ evidence }: Context, { queue }: Claim<'queued'>): Explanation {
  return {
    rule: 'unread-channel',
    text: `They are in ${withArticle(nameOf(siteOf(evidence, queue)))}, and have not been read.`,
    remedy:
      'See in Threads whether its reader has ended or is stuck, and `link` it to its parent. A `TBQueue` with a small bound makes writers wait instead.',
    facts: [fact('The queue', siteOf(evidence, queue), objectAt(queue))],
    line: null,
  };
}

export const UNREAD_CHANNEL = causeOf('unread', 'structure', findUnread, unread);
export const UNREAD_QUEUE = causeOf('queued', 'structure', findQueued, queued);
