import type { Command } from 'commander';
import type { CensusRow, HeapArea, HeapObject, TraceQueries } from '../../../shared/contract.ts';
import { isDeadArea } from '../../../shared/contract/memory.ts';
import { graphTotals, outsideAreas } from '../../../shared/text/memory.ts';
import { findType } from '../find.ts';
import { areaOption, parseLimit } from '../options.ts';
import { type Listing, list } from '../pages.ts';
import { bytesColumn, nameCell, omittedLine, placeCell, placeFields, shareColumn } from '../print/cells.ts';
import { type Column, table } from '../print/table.ts';
import { type Line, dim } from '../print/text.ts';
import { answerOnHeap } from '../trace-command.ts';
import { printContaining } from './objects-containing.ts';

interface Options {
  type?: string;
  containing?: string;
  area?: HeapArea;
  limit: number;
}

export function addObjectsCommand(program: Command): void {
  const command = program
    .command('objects')
    .description('the objects that keep the most alive')
    .option('--type <NAME>', 'only objects of this type, by its full or short name')
    .option('--containing <TEXT>', 'only strings and buffers that have this text, in this case')
    .addOption(areaOption('with --type: where, if the type is in several areas of a core'))
    .option('--limit <N>', 'objects to show, 0 for all', parseLimit, 20)
    .hook('preAction', () => {
      const { type, area, containing } = command.opts<Options>();
      if (containing === '') command.error('error: --containing needs some text');
      if (area && type === undefined) command.error('error: --area needs --type NAME');
    });
  answerOnHeap<Options>(
    command,
    'dominators',
    (trace, options) => {
      const type = options.type === undefined ? undefined : findType(trace, options.type, options.area);
      const objects = list(options.limit, (range) => trace.objects({ ...range, subject: type?.subject }));
      return {
        json: () => ({ objects: objects.rows.map(objectJson) }),
        text: () => objectsText(trace, objects, type),
      };
    },
    (file, { containing, ...options }) =>
      containing === undefined ? undefined : printContaining(file, { ...options, containing }, objectJson),
  );
}

export function objectJson(object: HeapObject): object {
  const { id, type, bytes, retained, dominator, area } = object;
  return { id, type, bytes, retained, dominator, area: area ?? 'heap', ...placeFields(object) };
}

function* objectsText(trace: TraceQueries, objects: Listing<HeapObject>, type?: CensusRow): Generator<Line> {
  const columns: Column<HeapObject>[] = [
    bytesColumn('Retained', (object) => object.retained),
    shareColumn(graphTotals(trace.info()).bytes, (object) => object.retained),
    bytesColumn('Own', (object) => object.bytes),
    { title: 'Id', cell: (object) => [dim(object.id)] },
    { title: 'Object', cell: nameCell },
    { cell: placeCell },
    { title: 'Area', cell: ({ area }) => [dim(area ?? '')] },
  ];
  const hasDead = type ? isDeadArea(type.area) : outsideAreas(trace.info()).some(isDeadArea);
  yield [
    `Objects${type ? ` of type ${type.fullName}` : ''}, by what they ${hasDead ? 'retain' : 'keep alive'}`,
  ];
  yield [];
  yield* table(columns, objects.rows);
  if (objects.total === 0) yield ['There are none.'];
  yield* omittedLine(objects.omitted);
}
