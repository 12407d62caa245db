// A stack's frames, as a table and as JSON.
import type { Frame, FrameCycle, TraceQueries, UnwindMethod } from '../../../shared/contract.ts';
import { formatCount } from '../../../shared/text/format.ts';
import { foldRecursion } from '../../../shared/text/recursion.ts';
import { METHOD_TEXTS } from '../../../shared/text/threads.ts';
import { nameCell, placeCell, placeFields } from './cells.ts';
import { JsonRows } from './output.ts';
import type { Column } from './table.ts';
import { dim } from './text.ts';

type FrameColumns = ReturnType<TraceQueries['frameColumns']>;

interface FrameRow {
  frame: Frame;
  /** In the stack's columns. */
  index: number;
  /** Brackets the frames of a cycle. */
  mark: string;
}

/** The name and place cells already give the address of a frame without a name, and the module of one without a line. */
function addressText({ kind, function: name, module, location, address, inlined, type }: Frame): string {
  if (inlined) return 'inlined';
  if (kind === 'shadow') return [location && module, type].filter(Boolean).join(' ');
  if (kind !== 'native' || name === null) return '';
  if (address === null) return '';
  return location ? `${module}+${address}` : `+${address}`;
}

/** Registers and tables are the usual ways, and go unsaid. */
function methodText({ kind, method, inlined }: Frame): string {
  const isUsual =
    kind !== 'native' || inlined || ['registers', 'tables', 'runtime', 'recorded'].includes(method);
  return isUsual ? '' : `found ${METHOD_TEXTS[method as UnwindMethod]}`;
}

export const FRAME_COLUMNS: Column<FrameRow>[] = [
  { cell: ({ frame }) => nameCell(frame, frame.repeat) },
  {
    cell: ({ frame }) =>
      frame.kind === 'native' && !frame.function && !frame.location ? [] : placeCell(frame),
  },
  { cell: ({ frame }) => [dim(addressText(frame))] },
  { cell: ({ frame }) => [dim(methodText(frame))] },
  { cell: ({ mark }) => [dim(mark)] },
];

function cycleMark({ position, period, times }: FrameCycle): string {
  return position === 0 ? `┐ × ${formatCount(times)}` : position === period - 1 ? '┘' : '│';
}

export function frameRows(
  trace: TraceQueries,
  stack: FrameColumns,
  limit: number,
  only: number[] | null = null,
): { rows: FrameRow[]; omitted: number } {
  const rows: FrameRow[] = [];
  for (const { index, cycle } of foldRecursion(stack, only)) {
    // A cycle is shown whole.
    if (rows.length >= limit && !cycle?.position)
      return { rows, omitted: only ? only.length - only.indexOf(index) : stack.frame.length - index };
    const frame = { ...trace.frame(stack.frame[index]), repeat: stack.repeat[index] };
    rows.push({ frame, index, mark: cycle ? cycleMark(cycle) : '' });
  }
  return { rows, omitted: 0 };
}

export function frameJson(frame: Frame): object {
  const { kind, module, address, type, inlined, method, approximate, repeat } = frame;
  const place = placeFields(frame);
  return {
    kind,
    function: frame.function,
    module,
    ...place,
    address,
    type,
    inlined,
    method,
    approximate,
    ...(frame.details && { details: frame.details }),
    repeat,
  };
}

/** Gives stacks as JSON. Each distinct frame is encoded once, however often it comes. */
export function framesJson(trace: TraceQueries): (stack: FrameColumns) => JsonRows {
  const known: Uint8Array[] = [];
  const encode = (frame: number, repeat: number): Uint8Array =>
    JsonRows.encode(frameJson({ ...trace.frame(frame), repeat }));
  return ({ frame, repeat }) =>
    new JsonRows(frame.length, (at) =>
      repeat[at] > 1 ? encode(frame[at], repeat[at]) : (known[frame[at]] ??= encode(frame[at], 1)),
    );
}
