// `stacks --lite`: each address is written as it is found.
import type { AddressSink } from '../../../shared/contract/addresses.ts';
import { threadMatcher } from '../../../shared/text/threads.ts';
import { fail, problemText } from '../failure.ts';
import { inputPath } from '../input-path.ts';
import { ALL, type TraceOptions } from '../options.ts';
import { FixedBuffer, isClosedPipe } from '../print/fixed-buffer.ts';
import { jsonText, say } from '../print/output.ts';
import { escapeControls, yellow } from '../print/text.ts';

type Options = TraceOptions & { thread?: string; limit?: number };
type Stack = Parameters<AddressSink['begin']>[0];
type Printer = Omit<AddressSink, 'begin'> & { begin(stack: Stack): void; finish(warnings: string[]): void };

function jsonPrinter(output: FixedBuffer): Printer {
  let [stacks, frames] = [0, 0];
  return {
    begin(stack) {
      output.write(`${stacks++ > 0 ? ',' : '{"threads":['}\n${jsonText(stack).slice(0, -1)},"frames":[`);
      frames = 0;
    },
    frame: (module, address, method) =>
      output.write(`${frames++ > 0 ? ',' : ''}\n${jsonText({ kind: 'native', module, address, method })}`),
    end: ({ end, cutReason }) =>
      output.write(`],${jsonText({ complete: cutReason === null, end, cutReason }).slice(1)}`),
    finish: (warnings) =>
      output.write(`${stacks > 0 ? '' : '{"threads":['}],"warnings":${jsonText(warnings)}}\n`),
  };
}

function textPrinter(output: FixedBuffer): Printer {
  const line = (text: string): void => output.write(`${escapeControls(text)}\n`);
  return {
    begin: ({ id, label, crashed, time }) =>
      line(
        `Thread ${id}${label ? ` “${label}”` : ''}${crashed ? ', crashed' : ''}${time ? ` at ${time} ns` : ''}`,
      ),
    frame: (module, address, method) =>
      line(`  ${module === null ? '' : `${module}+`}${address}${method === 'scan' ? '  a guess' : ''}`),
    end({ cutReason }) {
      if (cutReason !== null) line(`  This stack is not whole: ${cutReason}`);
      line('');
    },
    finish(warnings) {
      output.flush();
      for (const warning of warnings) say([yellow('warning: '), warning]);
    },
  };
}

export async function printLiteStacks(file: string, options: Options): Promise<void> {
  const { exe, sysroot, unwinder, debugDir: debugDirs, thread, limit = ALL } = options;
  const output = new FixedBuffer();
  const printer = options.json ? jsonPrinter(output) : textPrinter(output);
  const matches = threadMatcher(thread);
  let shown = 0;
  const begin = (stack: Stack): boolean => {
    if (!matches(stack) || shown++ >= limit) return false;
    printer.begin(stack);
    return true;
  };
  try {
    const { readAddresses } = await import('../../engine/addresses.ts');
    const request = { file: await inputPath(file), exe, sysroot, debugDirs, unwinder };
    const problems = await readAddresses(request, { ...printer, begin });
    printer.finish(problems.map((problem) => problemText(problem)));
    output.flush();
  } catch (error) {
    if (!isClosedPipe(error)) fail(file, error);
  }
}
