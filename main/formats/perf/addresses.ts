// Streams a recording's samples without symbolicating them. perf writes them out of time order, so each is
// buffered only until no earlier one can follow.
import type { AddressSink } from '../../../shared/contract/addresses.ts';
import { formatAddress, plural } from '../../../shared/text/format.ts';
import type { Problem } from '../../../shared/input/problems.ts';
import { rangeAt } from '../../target/module.ts';
import type { Input } from '../format.ts';
import { endingPast } from '../common/process/endings.ts';
import type { Image } from '../common/process/image.ts';
import { moduleWarnings } from '../common/process/module-report.ts';
import { ProcessCode } from './code-maps.ts';
import { isSampleEnding, SAMPLE_ENDINGS, type SampleEnd } from './endings.ts';
import { formatKernelAddress, KERNEL } from './kernel.ts';
import { readRecords, RECORD } from './records.ts';
import { machineOf, SampleStacks } from './sample-stacks.ts';
import { Sample } from './sample.ts';
import { KERNEL_OWNER, type SampleAddresses } from './sample-addresses.ts';
import type { Survey } from './survey.ts';

/** perf writes this after emptying every processor's buffer. Nothing later is older than the round before. */
const FINISHED_ROUND = 68;
const MAX_WAITING = 2 ** 16;
/** The table of interned addresses is replaced at this size, so that memory stays flat. */
const MAX_ADDRESSES = 2 ** 14;

interface Waiting {
  time: number;
  tid: number;
  addresses: SampleAddresses;
  stack: Int32Array;
  end: SampleEnd;
}

export function readSampleAddresses(
  { file, request }: Input,
  { header, processes, needs, warnings }: Survey,
  images: Image[],
  sink: AddressSink,
): Problem[] {
  const machine = machineOf(header);
  const map = new ProcessCode(needs.files, images, machine?.architecture);
  const newReader = (): SampleStacks => new SampleStacks(map, images, machine, request.unwinder ?? 'auto');
  const sample = new Sample(header.events);
  const used = new Set<Image>();

  function send({ time, tid, addresses, stack, end }: Waiting): void {
    const { label } = processes.tasks.at(tid, time);
    if (!sink.begin({ kind: 'sample', id: String(tid), label, crashed: false, time })) return;
    let missing: Image | undefined;
    let isRecorded = false;
    for (const addressId of stack) {
      if (addressId & 1) {
        const { owner, address, method } = addresses.fileless[addressId >> 1];
        if (owner === KERNEL_OWNER) sink.frame(KERNEL, formatKernelAddress(address), method);
        else sink.frame(null, formatAddress(address), method);
        continue;
      }
      const { pc, lookupPc, method } = addresses.inFiles.at(addressId >> 1);
      const image = rangeAt(images, lookupPc);
      if (image) used.add(image);
      if (image?.elf === null) missing ??= image;
      isRecorded ||= method === 'recorded';
      sink.frame(image?.name ?? null, formatAddress(pc - (image?.bias ?? 0)), method);
    }
    sink.end(
      isSampleEnding(end) ? SAMPLE_ENDINGS[end] : endingPast(isRecorded ? undefined : missing, end, 'Linux'),
    );
  }

  const waiting: Waiting[] = [];
  let [reader, damaged, settledUntil] = [newReader(), 0, 0];
  const sendUntil = (limit: number, atLeast = 0): void => {
    waiting.sort((a, b) => a.time - b.time);
    settledUntil = waiting.at(-1)?.time ?? settledUntil;
    waiting
      .splice(0, Math.max(atLeast, waiting.findLastIndex(({ time }) => time <= limit) + 1))
      .forEach(send);
  };
  readRecords(file, header, (record) => {
    if (record.type === FINISHED_ROUND) sendUntil(settledUntil);
    if (record.type !== RECORD.sample) return;
    if (!sample.read(record)) return void damaged++;
    if (reader.addresses.inFiles.size + reader.addresses.fileless.length > MAX_ADDRESSES)
      reader = newReader();
    const { pid, tid, time } = sample;
    map.moveTo(processes.spaces.at(pid, time), time);
    const end = reader.read(sample);
    waiting.push({
      time,
      tid,
      end,
      addresses: reader.addresses,
      stack: reader.stack.values.slice(0, reader.stack.length),
    });
    if (waiting.length === MAX_WAITING) sendUntil(-Infinity, MAX_WAITING / 2);
  });
  sendUntil(Infinity);
  return [
    ...warnings,
    ...(damaged > 0 ? [{ message: `${plural(damaged, 'damaged sample')} could not be read.` }] : []),
    ...moduleWarnings([...used], used, 'Linux', false),
  ];
}
