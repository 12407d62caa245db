// The processes and threads of a recording through time. Samples look up their own moment, so they need no sorting first.
import { firstIndex } from '../../../shared/util/binary-search.ts';
import type { AddressRange } from '../../target/module.ts';

/** A file whose code was mapped. */
export interface MappedFile {
  /** On the machine where it ran. Untrusted. */
  path: string;
  buildId: string | null;
  isExecutable: boolean;
  /** Its first mapping. */
  mapping: AddressRange & { fileOffset: number };
  /** The end of the furthest part of it that was mapped. */
  size: number;
}

/** Executable memory. */
export interface Mapping extends AddressRange {
  time: number;
  fileOffset: number;
  /** Null for generated code. */
  file: MappedFile | null;
}

/** A process's memory from a fork or an exec until the next. */
export interface Space {
  time: number;
  /** What it had at `time` is inherited. */
  parent: Space | null;
  /** In time order. */
  mappings: Mapping[];
}

/** A thread from its start or an exec until the next, under the last name that it had. */
export interface Task {
  time: number;
  label: string | null;
}

/** What each process or thread id stood for through time, since the kernel reuses ids. */
class History<Life extends { time: number }> {
  private readonly lives = new Map<number, Life[]>();
  private readonly unknown: () => Life;

  constructor(unknown: () => Life) {
    this.unknown = unknown;
  }

  begin(id: number, life: Life): void {
    this.livesOf(id).push(life);
  }

  at(id: number, time: number): Life {
    const lives = this.livesOf(id);
    const last = lives[lives.length - 1];
    return last.time <= time ? last : lives[firstIndex(lives.length, (at) => lives[at].time > time) - 1];
  }

  private livesOf(id: number): Life[] {
    let lives = this.lives.get(id);
    if (!lives) this.lives.set(id, (lives = [this.unknown()]));
    return lives;
  }
}

/** Changes must come in time order. */
export class Processes {
  readonly spaces = new History<Space>(() => ({ time: 0, parent: null, mappings: [] }));
  readonly tasks = new History<Task>(() => ({ time: 0, label: null }));

  fork(
    time: number,
    pid: number,
    parentPid: number,
    tid: number,
    parentTid: number,
    copiesMemory: boolean,
  ): void {
    this.tasks.begin(tid, { time, label: this.tasks.at(parentTid, time).label });
    if (pid === parentPid) return;
    this.spaces.begin(pid, {
      time,
      parent: copiesMemory ? this.spaces.at(parentPid, time) : null,
      mappings: [],
    });
  }

  exec(time: number, pid: number, tid: number, label: string): void {
    this.tasks.begin(tid, { time, label });
    this.spaces.begin(pid, { time, parent: null, mappings: [] });
  }

  map(pid: number, mapping: Mapping): void {
    const { parent, mappings } = this.spaces.at(pid, mapping.time);
    if (mapping.file && !parent && mappings.length === 0) mapping.file.isExecutable = true;
    mappings.push(mapping);
  }
}
