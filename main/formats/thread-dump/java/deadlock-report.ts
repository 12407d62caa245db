// What follows jstack's threads: "Found one Java-level deadlock". Without `-l`, only that names a lock's holder.
import type { Dump } from '../dump.ts';
import { type JavaThread, wantedBy } from './locks.ts';

const NAME = /^"(.*)":$/;
const AWAITED = /^waiting (?:for ownable synchronizer |to lock monitor .*\(object )(0x[\da-f]+)/;
const HOLDER = /which is held by "(.*)"$/;

interface Entry {
  name: string;
  lock?: string;
  holder?: string;
}

export class DeadlockReport {
  private readonly entries: Entry[] = [];
  private name = '';

  add(line: string): void {
    const [lock, holder] = [AWAITED.exec(line)?.[1], HOLDER.exec(line)?.[1]];
    const last = this.entries.at(-1);
    this.name = NAME.exec(line)?.[1] ?? this.name;
    if (lock) this.entries.push({ name: this.name, lock });
    else if (last && holder !== undefined) last.holder ??= holder;
  }

  /** Names can be shared, so a holder is told by what it waits for in turn. */
  nameHolders(threads: JavaThread[]): void {
    const byWait = Map.groupBy(threads, (thread) => `${thread.name}\n${wantedBy(thread)?.object?.id}`);
    const byName = Map.groupBy(this.entries, ({ name }) => name);
    const holders = new Map<string | undefined, string | null>();
    for (const { lock, holder } of this.entries) {
      const [entry, ...namesakes] = byName.get(holder ?? '') ?? [];
      const fitting = byWait.get(`${holder}\n${(entry as Entry | undefined)?.lock}`) ?? [];
      if (lock && fitting.length === 1 && namesakes.length === 0) holders.set(lock, fitting[0].number);
    }
    for (const lock of threads.flatMap((thread) => wantedBy(thread) ?? []))
      lock.holder ??= holders.get(lock.object?.id) ?? null;
  }

  /** Where the findings will not repeat what the JVM says. */
  warnings({ threads }: Dump): Dump['warnings'] {
    const reported = new Set(this.entries.map(({ name, lock }) => `${name}\n${lock}`));
    const waits = threads.flatMap(({ label, lockWait }) =>
      lockWait && reported.has(`${label ?? ''}\n${lockWait.lock.id}`) ? lockWait : [],
    );
    return [
      waits.some(({ native }) => native?.isTimed) &&
        'The JVM reports a cycle in which a wait has a timeout. That ends by itself, so it is not counted as a deadlock.',
      waits.filter(({ holder }) => holder !== null).length < reported.size &&
        'The JVM reports a deadlock that could not be matched to its threads. Read the end of the dump.',
    ];
  }
}
