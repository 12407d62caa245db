import { readCoreFile } from '../../../../main/formats/elf-core/core-file.ts';
import { BufferSource } from '../../../../main/io/byte-sources.ts';

export const [LINUX, WINDOWS, MACOS] = [0x8201, 2, 0x8101];

interface Options {
  processor?: number;
  flags?: number;
  address?: bigint;
  parameters?: number[];
  /** More streams, by type. */
  texts?: Record<number, string>;
  /** The name of a module to list before the program. */
  linker?: string;
}

/** The process of a core as a minidump. As in Crashpad's, only the exception has the faulting registers. */
export function minidumpOf(core: Buffer, platform: number, code: number, options: Options = {}) {
  const { processor = 9, flags = 1, address = 16n, parameters = [0, 16], texts = {}, linker } = options;
  const { threads, modules, memory } = readCoreFile(new BufferSource(core));
  const [[{ id, registers }], [program]] = [threads, modules];
  const parts: Buffer[] = [Buffer.alloc(32)];
  const add = (bytes: Buffer) =>
    [bytes.length, parts.reduce((size, part) => size + part.length, 0), parts.push(bytes)].slice(0, 2);
  /** Fields go by offset: a BigInt has 64 bits, and numbers have 32 each. */
  const record = (size: number, fields: Record<number, bigint | number[]>) => {
    const bytes = Buffer.alloc(size);
    for (const [at, value] of Object.entries(fields)) {
      if (typeof value === 'bigint') bytes.writeBigUInt64LE(value, +at);
      else value.forEach((part, index) => bytes.writeUInt32LE(part, +at + index * 4));
    }
    return add(bytes);
  };
  const text = (value: string) =>
    [record(4, { 0: [value.length * 2] })[1], add(Buffer.from(value, 'utf16le'))][0] as number;
  const { rsp, rbp, rip } = registers;
  const context = record(1232, { 0x98: BigInt(rsp), 0xa0: BigInt(rbp), 0xf8: BigInt(rip) });
  const codeView = add(Buffer.concat([Buffer.from('LEpB'), Buffer.from(program.buildId!, 'hex')]));
  const first = linker ? 108 : 0;
  const streams = {
    3: record(52, { 0: [1, id], 28: BigInt(rsp), 36: add(memory.bytes(rsp, 1024)), 44: record(1232, {}) }),
    4: record(4 + first + 108, {
      0: [linker ? 2 : 1],
      ...(linker && { 4: 2n ** 46n, 12: [4096], 24: [text(linker)] }),
      [first + 4]: BigInt(program.start),
      [first + 12]: [program.end - program.start],
      [first + 24]: [text('fp')],
      [first + 80]: codeView,
    }),
    6: record(168, {
      0: [id],
      8: [code, flags],
      24: address,
      32: [parameters.length],
      40: parameters.flatMap((value) => [value, 0]),
      160: context,
    }),
    ...Object.fromEntries(Object.entries(texts).map(([type, body]) => [type, add(Buffer.from(body))])),
    7: record(56, { 0: [processor], 20: [platform] }),
    24: record(16, { 0: [1, id, text('painter')] }),
  };
  const directory = Object.entries(streams).flatMap(([type, location]) => [+type, ...location]);
  parts[0].write('MDMP');
  parts[0].writeUInt32LE(directory.length / 3, 8);
  parts[0].writeUInt32LE(record(directory.length * 4, { 0: directory })[1], 12);
  return Buffer.concat(parts);
}
