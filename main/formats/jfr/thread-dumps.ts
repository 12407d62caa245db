// A wait is an event only once it ends, so a deadlock shows only in the text of `jdk.ThreadDump`.
import { unlessDamaged } from '../../../shared/input/problems.ts';
import { NO_STACK, type ThreadRecord } from '../../models/stacks.ts';
import type { ProfileBuilder } from '../common/profile/builder.ts';
import { type Dump, FramePool, modelOf } from '../thread-dump/dump.ts';
import { readHotSpot } from '../thread-dump/java/hotspot.ts';
import { MAX_LINE_LENGTH } from '../thread-dump/log-lines.ts';
import type { Chunk } from './chunks.ts';
import { FieldReader, typeNamed } from './metadata.ts';

const DEADLOCK = '\nFound one Java-level deadlock';
const UNREAD =
  'The recording’s last thread dump reports a deadlock, but its threads could not be read. `jfr print --events ThreadDump FILE` prints it.';

function parse(text: string): Dump | undefined {
  const dumps: (() => Dump)[] = [];
  const read = readHotSpot((finish) => dumps.push(finish), new FramePool());
  for (const whole of text.split('\n')) {
    const line = whole.slice(0, MAX_LINE_LENGTH).trim();
    if (line !== '') read(line, /^\s/.test(whole));
  }
  return dumps.at(-1)?.();
}

export class LastThreadDump {
  private time = -Infinity;
  /** Only if the JVM reports a deadlock in it. */
  private text: string | null = null;

  /** By the id of an event's type: what reads one from the chunk's reader. `timeOf` takes ticks. */
  readers({ types, reader, constants }: Chunk, timeOf: (ticks: number) => number): [number, () => void][] {
    const type = typeNamed(types, 'jdk.ThreadDump');
    if (!type) return [];
    const fields = new FieldReader(type, ['startTime']);
    const read = (): void => {
      const { at, end, bytes } = reader;
      fields.read(reader);
      const time = timeOf(Number(fields.values[0]));
      if (reader.at > end || time < this.time) return;
      this.time = time;
      this.text = bytes.subarray(at, end).includes(DEADLOCK)
        ? constants.textOf({ type, at }, 'result')
        : null;
    };
    return [[type.id, () => void unlessDamaged(read)]];
  }

  /** None without a deadlock. Their frames and stacks are added to `builder`. */
  deadlockedThreads(builder: ProfileBuilder): ThreadRecord[] {
    if (this.text === null) return [];
    const dump = parse(this.text);
    if (!dump?.threads.length) {
      builder.warn(UNREAD);
      return [];
    }
    const { frames, threads, warnings } = modelOf(dump);
    for (const { message } of warnings) builder.warn(message);
    const sampled = new Map(builder.frames.map((frame, at) => [frame.function, at]));
    const indexes = new Map(
      frames.map((frame, at) => {
        const twin = sampled.get(frame.function);
        return [
          frame,
          twin === undefined ? builder.frame(`dumped ${at}`, () => frame) : builder.addTwin(twin, frame),
        ];
      }),
    );
    return threads.map((thread, at) => ({
      ...thread,
      stack: dump.threads[at].frames.reduceRight(
        (stack, frame) => builder.call(stack, indexes.get(frame) ?? 0),
        NO_STACK,
      ),
    }));
  }
}
