// One source map, read and decoded.
import { readFileSync, statSync } from 'node:fs';
import { dirname, posix, relative, sep } from 'node:path';
import { unescape } from 'node:querystring';
import { decodedMappings, FlattenMap, type SourceMapSegment, type TraceMap } from '@jridgewell/trace-mapping';
import { firstIndex } from '../../../../shared/util/binary-search.ts';
import { lazy } from '../../../../shared/util/lazy.ts';
import { fieldsOf, listOf, numberOf, textOf } from '../../../formats/common/profile/json.ts';
import { BufferSource } from '../../../io/byte-sources.ts';
import { markedEncoding } from '../../../io/encoding.ts';
import { unlessUnreadable } from '../access.ts';
import type { MapFile } from './map-files.ts';
import { TextLines } from './text-lines.ts';

/** Decoded, a map takes ten times its size. */
export const MAX_MAP_BYTES = 200e6;
const MAX_SECTION_LINE = 1e7;
const INLINE = /^sourceMappingURL=data:[^,]*?(;base64)?,([^\s*]*)/;
/** Servers may put this first, so that the map cannot be run as a script. */
const GUARD = /^\)\]\}'.*/;

/** A place in the script, and the place in a source that it came from. All count from 0. */
export interface Mapping {
  scriptColumn: number;
  source: number;
  line: number;
  column: number;
  name: string | null;
}

function readText(path: string): string {
  if (statSync(path).size > MAX_MAP_BYTES) throw new RangeError('too large');
  const bytes = readFileSync(path);
  return new TextDecoder(markedEncoding(new BufferSource(bytes)) ?? 'utf-8').decode(bytes);
}

function inlineText(script: string): string {
  const [, isBase64, data = ''] =
    INLINE.exec(script.slice(script.lastIndexOf('sourceMappingURL=data:'))) ?? [];
  return isBase64 ? Buffer.from(data, 'base64').toString() : unescape(data);
}

export class SourceMap {
  readonly file: MapFile;
  /** As the map spells them, after its `sourceRoot`. */
  readonly sources: string[];
  readonly debugId: string;
  /** Null if it is not beside the map. */
  readonly script: () => TextLines | null;
  /** By line of the script, in the order of their columns. */
  readonly segments = lazy((): readonly (readonly SourceMapSegment[])[] => decodedMappings(this.#map));
  readonly #map: TraceMap;

  /** Null if it is too large, or no source map. */
  static read(file: MapFile): SourceMap | null {
    return unlessUnreadable(() => new SourceMap(file));
  }

  private constructor(file: MapFile) {
    this.file = file;
    const script = lazy(() => (file.hasScript ? unlessUnreadable(() => readText(file.script)) : null));
    const text = file.path === file.script ? inlineText(script() ?? '') : readText(file.path);
    const json = fieldsOf(JSON.parse(text.replace(GUARD, '')));
    const isSound = listOf(json.sections)
      .map(fieldsOf)
      .every(
        ({ offset, map }) => numberOf(fieldsOf(offset).line) < MAX_SECTION_LINE && !fieldsOf(map).sections,
      );
    if (!isSound || (typeof json.mappings !== 'string' && !json.sections))
      throw new TypeError('no source map');
    this.#map = new FlattenMap(json as never);
    this.sources = this.#map.resolvedSources;
    this.debugId = textOf(json.debugId ?? json.debug_id);
    this.script = lazy(() => (script() === null ? null : new TextLines(script() ?? '')));
  }

  /** Null if it is not embedded. */
  contentOf(source: number): string | null {
    const content: unknown = this.#map.sourcesContent?.[source];
    return typeof content === 'string' ? content : null;
  }

  /** Where a source was, given where the script was when it ran. */
  recordedPath(source: number, script: string): string {
    const path = this.sources[source];
    if (/^(?:[a-z][\w+.-]*:|[\\/])/i.test(path)) return path;
    const [, origin = '', rest = ''] = /^(\w[\w+.-]+:\/\/[^/]*)?(.*)$/s.exec(script) ?? [];
    const toMap = relative(dirname(this.file.script), dirname(this.file.path)).replaceAll(sep, '/');
    return origin + posix.join(...[rest, '..', toMap, path].map((part) => part.replaceAll('\\', '/')));
  }

  /** The index of the last segment of a line that starts at a column or before it. -1 without one. */
  segmentAt(line: number, column: number): number {
    const segments = this.segments().at(line) ?? [];
    return firstIndex(segments.length, (at) => segments[at][0] > column) - 1;
  }

  /** Null if the segment is not there, or is of code that the build added. */
  mappingOf(line: number, index: number): Mapping | null {
    const segment = index < 0 ? undefined : this.segments().at(line)?.at(index);
    if (!segment || segment.length === 1 || !(segment[1] in this.sources) || segment[2] < 0) return null;
    const name = segment.length === 5 ? textOf(listOf(this.#map.names)[segment[4]]) : '';
    return {
      scriptColumn: segment[0],
      source: segment[1],
      line: segment[2],
      column: segment[3],
      name: name || null,
    };
  }
}
