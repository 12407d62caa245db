// What was measured: `perf_event_attr`, which also decides the layout of every record.
import { InputError } from '../../../shared/input/problems.ts';
import { readU64 } from '../../io/input-file.ts';

/** The bits of `sample_type`. */
export const FIELD = {
  ip: 1 << 0,
  tid: 1 << 1,
  time: 1 << 2,
  address: 1 << 3,
  read: 1 << 4,
  callchain: 1 << 5,
  id: 1 << 6,
  cpu: 1 << 7,
  period: 1 << 8,
  streamId: 1 << 9,
  raw: 1 << 10,
  branches: 1 << 11,
  registers: 1 << 12,
  stack: 1 << 13,
  identifier: 1 << 16,
} as const;

export interface PerfEvent {
  /** Its index in the file's list of events. */
  index: number;
  name: string;
  /** Its periods are nanoseconds. */
  isClock: boolean;
  fields: number;
  readFormat: number;
  branchFormat: number;
  /** For samples that do not state their own. */
  period: number;
  /** perf's numbers of the user registers in each sample, in order. */
  registers: number[];
  /** The most frames that the kernel puts in a call chain. */
  maxChain: number;
  /** Records other than samples end in some of a sample's fields. */
  hasTrailer: boolean;
}

const MIN_ATTR_BYTES = 64;
const READ_ATTR_BYTES = 112;
const USES_FREQUENCY = 1 << 10;
const SAMPLE_ID_ALL = 1 << 18;
const DEFAULT_MAX_CHAIN = 127;
const [HARDWARE, SOFTWARE] = [0, 1];

/** By type and config, for a file that has lost its own names. */
const NAMES = [
  ['cycles', 'instructions', 'cache-references', 'cache-misses', 'branches', 'branch-misses'],
  ['cpu-clock', 'task-clock', 'page-faults', 'context-switches', 'cpu-migrations'],
];

function nameOf(type: number, config: number): string {
  // With several kinds of core, the upper half says which.
  const kind = type === HARDWARE ? Math.floor(config / 2 ** 32) : 0;
  const name = NAMES.at(type)?.at(config - kind * 2 ** 32);
  if (name === undefined) return `event ${type}:${config}`;
  return kind === 0 ? name : `cpu_${kind}/${name}/`;
}

/** How many 64-bit words some of a sample's fields take. */
export function wordsOf(fields: number): number {
  let count = 0;
  for (let rest = fields; rest !== 0; rest &= rest - 1) count++;
  return count;
}

export class Events {
  readonly all: PerfEvent[] = [];
  private readonly byId = new Map<number, PerfEvent>();

  /** `ids` are those that its records carry, one for each processor or thread. */
  add(stored: Buffer, ids: Buffer): void {
    if (stored.length < MIN_ATTR_BYTES) throw new InputError('its list of events is damaged.');
    // Older versions end sooner.
    const attr = Buffer.concat([stored], READ_ATTR_BYTES);
    const [type, config, flags] = [attr.readUInt32LE(0), readU64(attr, 8), attr.readUInt32LE(40)];
    const event: PerfEvent = {
      index: this.all.length,
      name: nameOf(type, config),
      isClock: type === SOFTWARE && config <= 1,
      fields: attr.readInt32LE(24),
      readFormat: attr.readInt32LE(32),
      branchFormat: attr.readInt32LE(72),
      period: flags & USES_FREQUENCY ? 1 : readU64(attr, 16) || 1,
      registers: Array.from({ length: 64 }, (_, bit) => bit).filter(
        (bit) => (attr[80 + (bit >> 3)] >> (bit & 7)) & 1,
      ),
      maxChain: attr.readUInt16LE(108) || DEFAULT_MAX_CHAIN,
      hasTrailer: (flags & SAMPLE_ID_ALL) !== 0,
    };
    this.all.push(event);
    for (let at = 0; at + 8 <= ids.length; at += 8) this.byId.set(readU64(ids, at), event);
  }

  /** The records that perf makes up itself have the id 0, and the first event's layout. */
  withId(id: number): PerfEvent | undefined {
    return id === 0 || this.all.length === 1 ? this.all.at(0) : this.byId.get(id);
  }

  /** Of a record other than a sample; 0 if it has none. */
  timeOf(body: Buffer): number {
    const first = this.all.at(0);
    if (!first?.hasTrailer || body.length < 8) return 0;
    const own = first.fields & FIELD.identifier ? this.withId(readU64(body, body.length - 8)) : first;
    const { fields } = own ?? first;
    const after = fields & (FIELD.id | FIELD.streamId | FIELD.cpu | FIELD.identifier);
    const at = body.length - 8 * (wordsOf(after) + 1);
    return fields & FIELD.time && at >= 0 ? readU64(body, at) : 0;
  }
}
