import type { Command } from 'commander';
import type { CensusRow, HeapObject, TraceQueries } from '../../../shared/contract.ts';
import { findType } from '../find.ts';
import { parseLimit } from '../options.ts';
import { type Listing, list } from '../pages.ts';
import { bytesColumn, nameCell, omittedLine, placeCell, placeFields, shareColumn } from '../print/cells.ts';
import { type Column, table } from '../print/table.ts';
import { type Line, dim } from '../print/text.ts';
import { answerOnHeap } from '../trace-command.ts';

interface Options {
  type?: string;
  limit: number;
}

export function addObjectsCommand(program: Command): void {
  const command = program
    .command('objects')
    .description('the objects that keep the most alive')
    .option('--type <NAME>', 'only objects of this type, by its full or short name')
    .option('--limit <N>', 'objects to show, 0 for all', parseLimit, 20);
  answerOnHeap<Options>(command, 'dominators', (trace, options) => {
    const type = options.type === undefined ? undefined : findType(trace, options.type);
    const objects = list(options.limit, (range) => trace.objects({ ...range, subject: type?.subject }));
    return {
      json: () => ({ objects: objects.rows.map(objectJson) }),
      text: () => objectsText(trace, objects, type),
    };
  });
}

export function objectJson(object: HeapObject): object {
  const { id, type, bytes, retained, dominator } = object;
  return { id, type, bytes, retained, dominator, ...placeFields(object) };
}

function* objectsText(trace: TraceQueries, objects: Listing<HeapObject>, type?: CensusRow): Generator<Line> {
  const columns: Column<HeapObject>[] = [
    bytesColumn('Retained', (object) => object.retained),
    shareColumn(trace.info().heap?.bytes ?? 0, (object) => object.retained),
    bytesColumn('Own', (object) => object.bytes),
    { title: 'Id', cell: (object) => [dim(object.id)] },
    { title: 'Object', cell: nameCell },
    { cell: placeCell },
  ];
  yield [`Objects${type ? ` of type ${type.fullName}` : ''}, by what they keep alive`];
  yield [];
  yield* table(columns, objects.rows);
  yield* omittedLine(objects.omitted);
}
