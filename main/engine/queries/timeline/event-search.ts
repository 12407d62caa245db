import type { Grouping, InspectQueries, Named, SearchHit } from '../../../../shared/contract.ts';
import { formatBytes, formatLocation, plural } from '../../../../shared/text/format.ts';
import { matcher, named, plainName } from '../../../../shared/text/names.ts';
import { threadName } from '../../../../shared/text/threads.ts';
import { GROUPINGS } from '../../../analysis/census.ts';
import { endsIn } from '../../source/paths.ts';
import type { TraceData } from '../../trace-data.ts';
import { censusQueries } from '../heap/census.ts';
import { placeKey } from '../common.ts';
import { objectAt, objectQueries } from '../heap/objects.ts';
import type { Selections } from '../../derived/selections.ts';
import { matchingThreads } from '../threads/threads.ts';

/** Without `0x` or `@`, short words such as `add` or `12` are not taken for addresses. */
const ADDRESS = /^(0x[\da-f]+|[\da-f]{6,}|[#@]\d+)$/;
const FILE_AND_LINE = /^(.+?):(\d+)(:[\d-]*)?$/;

/** How well something fits: 0 is best, and null is not at all. */
type Fit = (item: Named) => number | null;

interface Ranked {
  hit: SearchHit;
  rank: number;
}

/** Spans that cover the line, the narrowest first. `file` is in lower case. */
function fitsLine(file: string, line: number): Fit {
  return ({ location }) => {
    if (!location || line < location.line || line > location.endLine) return null;
    const recorded = location.file.toLowerCase();
    return endsIn(recorded, file) || endsIn(file, recorded) ? location.endLine - location.line : null;
  };
}

/** The whole name, then a whole word of it, then any part of it, then its module or file. */
function fitsText(text: string): Fit {
  const matches = matcher(text);
  return (item) => {
    if (!matches(item)) return null;
    const [name, fullName] = [item.name.toLowerCase(), item.fullName.toLowerCase()];
    if (name === text || fullName === text || fullName.endsWith(`:${text}`)) return 0;
    if (name.split(/[\s.()“”]/).includes(text)) return 1;
    return name.includes(text) ? 2 : 3;
  };
}

export function searchQueries(data: TraceData, selections: Selections): Pick<InspectQueries, 'search'> {
  const { census } = censusQueries(data, selections);
  const { findObject } = objectQueries(data, selections);

  function objectHits(text: string): Ranked[] {
    const object = ADDRESS.test(text) ? findObject(text) : null;
    if (object === null) return [];
    const found = objectAt(data, object);
    const detail = `${found.id} · ${formatBytes(found.bytes)}`;
    return [
      { rank: 0, hit: { ...named(found), what: 'object', detail, subject: { kind: 'object', object } } },
    ];
  }

  function classHits(by: Grouping, fit: Fit): Ranked[] {
    return census({ by, sort: 'bytes', offset: 0, limit: Infinity }).rows.flatMap((row) => {
      // A type's place is only where most of it was built, and a constructor with no place is just its type.
      const rank = fit(by === 'source' ? row : { ...row, location: null });
      const isJustType = by === 'source' && !row.location && !['thunk', 'function'].includes(row.category);
      if (rank === null || isJustType) return [];
      const detail = `${plural(row.count, 'object')} · ${formatBytes(row.bytes)}`;
      return [{ rank, hit: { ...named(row), what: by, detail, subject: row.subject } }];
    });
  }

  function threadHits(text: string): Ranked[] {
    const wanted = text.replace(/^thread (?=\d+$)/, '');
    return matchingThreads(data, { text: wanted }).map((thread) => {
      const record = data.rows('threads')[thread];
      const isExact = record.id === wanted || record.label?.toLowerCase() === wanted;
      const name = plainName(threadName(record), 'thread');
      return {
        rank: isExact ? 0 : 2,
        hit: { ...name, what: 'thread', detail: record.stateText, subject: { kind: 'thread', thread } },
      };
    });
  }

  function frameHits(fit: Fit): Ranked[] {
    const seen = new Set<string | number>();
    // A profile has a frame for each line of a function.
    const functions = data.rows('profiles').length > 0 ? data.column('frameFunction') : null;
    return data.rows('frames').flatMap((record, frame) => {
      const rank = fit(record);
      if (rank === null) return [];
      const key = functions?.[frame] ?? placeKey(record);
      if (seen.has(key)) return [];
      seen.add(key);
      const detail = record.location ? `on a stack · ${formatLocation(record.location)}` : 'on a stack';
      return [{ rank, hit: { ...named(record), what: 'frame', detail, subject: { kind: 'frame', frame } } }];
    });
  }

  return {
    search(query) {
      const text = query.text.trim().toLowerCase();
      if (text === '') return [];
      const place = FILE_AND_LINE.exec(text);
      const fit = place ? fitsLine(place[1], Number(place[2])) : fitsText(text);
      const hasHeap = data.rows('sites').length > 0;
      const inHeap = hasHeap ? [...objectHits(text), ...GROUPINGS.flatMap((by) => classHits(by, fit))] : [];
      return [...threadHits(text), ...inHeap, ...frameHits(fit)]
        .sort((a, b) => a.rank - b.rank)
        .slice(0, query.limit)
        .map(({ hit }) => hit);
    },
  };
}
