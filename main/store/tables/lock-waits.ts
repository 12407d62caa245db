import type { Lock, LockName } from '../../../shared/contract.ts';
import type { LockWait, NativeWait, NoHolder } from '../../models/waits.ts';
import { code, waitKind } from './common.ts';
import { choice, count, flag, nullable, nullish, record, text } from './fields.ts';

export const lockName = record<LockName>({ short: code, phrase: code });

const noHolder = choice<NoHolder>({
  gone: 1,
  readers: 1,
  rust: 1,
  ownerless: 1,
  'other-process': 1,
  unmatched: 1,
  unread: 1,
  unlisted: 1,
  python: 1,
});

export const lockWait = record<LockWait>({
  kind: waitKind,
  lock: record<Lock>({ name: code, id: nullable(text('id')) }),
  holder: nullable(count),
  isFinal: nullish(flag),
  native: nullish(
    record<NativeWait>({
      name: nullable(lockName),
      isTimed: flag,
      noHolder: nullable(noHolder),
      word: nullish(text('id')),
    }),
  ),
});
