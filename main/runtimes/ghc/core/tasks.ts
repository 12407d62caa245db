import type { NativeThread, Target } from '../../../target/target.ts';

/** On AArch64 a C library's record of a thread lies this near below the thread pointer. */
const MAX_RECORD_BYTES = 4096;
/** Where glibc and musl keep the kernel's id in that record on AArch64. */
const ID_OFFSETS = [208, 32];

/** A task starts with the `pthread_t` of its thread. qemu's cores have no thread pointers, so ids are tried too. */
export function threadOfTask(
  { architecture, memory, threads }: Target,
  task: number,
): NativeThread | undefined {
  const record = memory.word(task);
  if (!memory.has(record)) return undefined;
  const byPointer = threads.find(({ registers }) => {
    const distance = registers[architecture.threadPointer] - record;
    return distance >= 0 && distance < MAX_RECORD_BYTES;
  });
  const ids = ID_OFFSETS.map((offset) => memory.u32(record + offset));
  return (
    byPointer ??
    threads.find(({ id, registers }) => !(architecture.threadPointer in registers) && ids.includes(id))
  );
}
