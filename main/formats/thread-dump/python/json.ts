// `py-spy dump --json`.
import type { ByteSource } from '../../../io/input-file.ts';
import { type Fields, fieldsOf, listOf, numberOf, scanDocument, textOf } from '../../common/profile/json.ts';
import { type Dump, FramePool } from '../dump.ts';
import { type PythonCall, type PythonThread, threadsOf } from './threads.ts';

function callOf({ name, filename, module, line, locals }: Fields): PythonCall {
  const number = Math.min(Math.trunc(numberOf(line, 0)), 2 ** 31 - 1);
  return {
    name: /^(?:0x[\da-f]+)?$/.test(textOf(name)) ? null : textOf(name),
    file: textOf(filename),
    line: number === 0 && textOf(module) !== '' ? null : number,
    locals: listOf(locals)
      .map(fieldsOf)
      .map((local) => `${textOf(local.name)} = ${textOf(local.repr)}`),
  };
}

function threadOf(fields: Fields): PythonThread {
  return {
    id: String(numberOf(fields.os_thread_id, numberOf(fields.thread_id, 0))),
    name: textOf(fields.thread_name) || null,
    activity: `${fields.active === true ? 'active' : 'idle'}${fields.owns_gil === true ? '+gil' : ''}`,
    calls: listOf(fields.frames).map(fieldsOf).map(callOf),
    isCut: false,
  };
}

export function readPySpyJson(file: ByteSource): Dump {
  const all: Fields[] = [];
  const warning = scanDocument(file, (scanner) => scanner.elements((thread) => all.push(fieldsOf(thread))));
  const processes = Array.from(
    Map.groupBy(all, ({ pid }) => String(numberOf(pid, 0))),
    ([pid, threads]) => ({ pid, threads: threads.map(threadOf) }),
  );
  return {
    facts: ['Python thread dump from py-spy'],
    threads: threadsOf(processes, new FramePool()),
    crash: null,
    warnings: [warning ?? false],
  };
}
