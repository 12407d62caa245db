import {
  type ClosureType,
  closureType,
  isConstructor,
  isFunction,
} from '../../runtimes/ghc/closure-types.ts';
import { type InfoTable, type PointerMap, readInfoTable } from '../../runtimes/ghc/info-tables.ts';
import { type Layout, untag, WORD } from '../../runtimes/ghc/layout.ts';
import { Memory } from '../../target/memory.ts';
import type { Records } from './commands.ts';

export interface Tables {
  /** By info pointer. */
  byAddress: Map<number, InfoTable>;
  /** How many refer to globals that the snapshot lacks. */
  lostSrts: number;
}

/** Bitmaps are recorded for single frames and closures, but belong to their code. */
function bitmapsByInfo(
  records: Records,
  memory: Memory,
  typeAt: (info: number) => ClosureType | undefined,
): Map<number, PointerMap> {
  const bitmaps = new Map<number, PointerMap>();
  const add = (owner: number, bitmap: PointerMap): void => {
    const info = memory.word(owner);
    if (bitmap.length >= (bitmaps.get(info)?.length ?? 0)) bitmaps.set(info, bitmap);
  };
  for (const [closure, bitmap] of records.argumentBitmaps) add(closure, bitmap);
  for (const [frame, bitmap] of records.frameBitmaps) {
    const holdsArguments = typeAt(memory.word(frame))?.shape === 'function-frame';
    add(holdsArguments ? untag(memory.word(frame + 2 * WORD)) : frame, bitmap);
  }
  return bitmaps;
}

/** A snapshot has only the common part of each table. Names and large bitmaps come from other records. */
export function readTables(records: Records, memory: Memory, layout: Layout): Tables {
  const code = new Memory([...records.infoTables.values()]);
  const typeAt = (info: number): ClosureType | undefined => closureType(code.u32(info - 8));
  const bitmaps = bitmapsByInfo(records, memory, typeAt);

  const read = (info: number): InfoTable | null => {
    const type = typeAt(info);
    const pointerMap = bitmaps.get(info);
    if (type?.name === 'RET_BIG' && pointerMap) {
      const srt = code.i32(info - 4);
      return { ...bareFrame(type, pointerMap), srt: srt && info + srt };
    }
    const table = readInfoTable(code, layout, info);
    if (table && isConstructor(table.type))
      table.constructorName = records.constructorNames.get(info) ?? 'unnamed constructor';
    if (table && pointerMap && isFunction(table.type)) table.pointerMap = pointerMap;
    return table;
  };

  const tables: Tables = { byAddress: new Map(), lostSrts: 0 };
  for (const info of records.infoTables.keys()) {
    const table = read(info);
    if (!table) continue;
    if (table.srt !== 0 && !memory.has(table.srt)) {
      table.srt = 0;
      tables.lostSrts++;
    }
    tables.byAddress.set(info, table);
  }
  code.dropCache();
  return tables;
}

export function bareFrame(type: ClosureType, pointerMap: PointerMap): InfoTable {
  return { type, pointers: 0, nonPointers: 0, srt: 0, constructorName: null, pointerMap };
}
