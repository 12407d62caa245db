// The options of `inspect` that give one value whole.
import type { Command } from 'commander';
import { resolve } from 'node:path';
import { formatBytes } from '../../../shared/text/format.ts';
import { escapeInLines } from '../../../shared/text/controls.ts';
import { findObject } from '../find.ts';
import type { TraceOptions } from '../options.ts';
import { printBytes, printText, say } from '../print/output.ts';
import { yellow } from '../print/text.ts';
import { requireHeap, withTrace } from '../trace-command.ts';

export interface ValueOptions {
  value?: boolean;
  save?: string;
}

export function addValueOptions(command: Command): void {
  command
    .option('--value', 'print only its value, whole: a string, a buffer or a big integer')
    .option('--save <OUT>', 'save that value to a file')
    .hook('preAction', () => {
      const { value, save, json } = command.optsWithGlobals<ValueOptions & TraceOptions>();
      if ([value, save !== undefined, json].filter(Boolean).length > 1)
        command.error('error: use only one of --value, --save and --json');
    });
}

/** Undefined unless the options ask for it. */
export function giveValue(
  file: string,
  id: string,
  options: ValueOptions & TraceOptions,
): Promise<void> | undefined {
  if (!options.value && options.save === undefined) return;
  return withTrace(file, 'census', options, async (trace) => {
    requireHeap(trace);
    const { requireReading, saveValue } = await import('../../engine/values/save.ts');
    const object = findObject(trace, id);
    const warn = (notes: string[]): void => notes.forEach((note) => say([yellow('warning: '), note]));
    if (options.save !== undefined) {
      const { bytes, notes } = saveValue(trace.own, object, resolve(options.save));
      say([`Wrote ${options.save} (${formatBytes(bytes)}).`]);
      return warn(notes);
    }
    const reading = requireReading(trace.own, object);
    // A pipe gets the value exactly, but a terminal would obey its control characters.
    if (process.stdout.isTTY) {
      await printText(reading.shown().map(escapeInLines));
      await printText(['\n']);
    } else await printBytes(reading.saved());
    warn(reading.notes);
  });
}
