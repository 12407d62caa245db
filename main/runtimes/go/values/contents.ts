// What the objects of Go's heap hold.
import type { ObjectIndex } from '../../../../shared/contract.ts';
import { formatCount } from '../../../../shared/text/format.ts';
import { quoted } from '../../../../shared/text/quoting.ts';
import { lazy } from '../../../../shared/util/lazy.ts';
import type { Contents, Digest, Field, Fields, LocalValue } from '../../../models/contents.ts';
import type { Extent } from '../../../models/extent.ts';
import { ROOT, type Site, type StoredHeap, targetOf } from '../../../models/heap.ts';
import { digestOf } from '../../digest.ts';
import { MAX_CHARACTERS, showBytes } from '../../previews.ts';
import type { GoHeap } from '../heap/heap.ts';
import { fits, indexIn, isTiny, objectStart, roomIn } from '../heap/spans.ts';
import { fieldOf } from '../types/go-type.ts';
import { pointee, SYNC_MAP_ROOT } from '../types/shapes.ts';
import { Collections } from './collections.ts';
import { type GoObject, GoObjects, isGoValue, isShared } from './objects.ts';
import { Previews } from './preview.ts';
import { isMostlyUnused } from './slack.ts';

/** A struct with more has an array in it, and is listed by its edges. */
const MAX_FIELD_EDGES = 4096;
const MIN_IO_BUFFER = 4096;
/** No edge has it. */
const NO_LABEL = -4;

const isText = (site: Site): boolean => isGoValue(site) && site.fullName === 'string';
const isBytes = (site: Site): boolean => site.counted && isGoValue(site) && site.category === 'bytes';

class GoContents {
  readonly objects: GoObjects;
  private readonly go: GoHeap;
  private readonly stored: StoredHeap;

  constructor(go: GoHeap, stored: StoredHeap) {
    [this.go, this.stored, this.objects] = [go, stored, new GoObjects(go, stored)];
  }

  /** Null without DWARF. */
  readonly typed = lazy(() => {
    const [shapes, { memory }] = [this.go.shapes(), this.go.process];
    if (!shapes) return null;
    const previews = new Previews(memory, shapes.types);
    return { previews, collections: new Collections(memory, shapes, this.stored, this.objects, previews) };
  });

  preview(address: number, object: ObjectIndex): string | null {
    const [value, previews] = [this.objects.at(address, object), this.typed()?.previews];
    if (value && isShared(value)) return null;
    if (!value || !previews || (value.form === 'string' && value.length === 0)) {
      const bytes = this.extentOf(address, object)?.bytes;
      return bytes
        ? showBytes(this.go.process.memory.bytes(address, Math.min(bytes, MAX_CHARACTERS)), bytes)
        : null;
    }
    const { form, type, length } = value;
    if (type.name === SYNC_MAP_ROOT || (this.stored.siteOf(object).plumbing && form !== 'value')) return null;
    const size = this.stored.cell('size', object);
    if (type.size === 1 && isMostlyUnused(length, size)) {
      const text =
        form === 'string' ? previews.text(address, length) : previews.elements(type, address, length);
      return `${text.replace(/ \([\d,]+ bytes\)$/, '')} (${formatCount(length)} of ${formatCount(size)} bytes)`;
    }
    if (form === 'string') return previews.text(address, length);
    if (form === 'array') return length > 0 ? previews.elements(type, address, length) : null;
    if (form === 'map' || form === 'channel')
      return previews.length(address, form === 'map' ? 'entry' : 'value');
    return form === 'closure' && type.fields().length === 0 ? null : previews.value(type, address);
  }

  /** Edges that are further in a field, as `inner.next` is, are listed after the fields. */
  fields({ object, address, form, type }: GoObject): Fields | null {
    const [{ stored }, previews] = [this, this.typed()?.previews];
    const [first, end] = [stored.cell('firstEdge', object), stored.cell('firstEdge', object + 1)];
    const isStruct = type.kind === 'struct' && ['value', 'closure', 'channel'].includes(form);
    if (!previews || !isStruct || end - first > MAX_FIELD_EDGES) return null;
    const edges = Map.groupBy(
      Array.from({ length: end - first }, (_, at) => first + at),
      (edge) => stored.labelText(stored.cell('edgeLabel', edge)),
    );
    const named = type.fields().flatMap(({ name, offset, type: own }): Field[] => {
      if (name === '_') return [];
      const preview = previews.value(own, address + offset);
      const linked = edges.get(name)?.map((edge): Field => {
        const target = stored.cell('edgeTarget', edge);
        const [label, value] = [stored.cell('edgeLabel', edge), stored.cell('address', targetOf(target))];
        const isStandIn = own.kind === 'func' || own.name === 'sync.Map';
        return { name, label, value, weak: target < 0, ...(!isStandIn && { preview }) };
      });
      return linked ?? [{ name, label: NO_LABEL, value: preview, weak: false }];
    });
    return { named, elementCount: 0, element: () => named[0] };
  }

  asLocal(value: GoObject): LocalValue | null {
    const { object, address, form, type, length } = value;
    if (type.name === 'net/http.Request') return { kind: 'request', text: () => this.request(value) };
    const text = (): string => this.preview(address, object) ?? '';
    if (form === 'string') return length > 0 ? { kind: 'text', text } : null;
    const { isLibrary, name } = this.stored.siteOf(object);
    if (form !== 'value' || type.kind !== 'struct' || isLibrary !== false) return null;
    const hasState = type
      .fields()
      .some((field) => /^(?:map|chan|func)$/.test(field.type.kind) || field.type.name.startsWith('sync.'));
    return { kind: hasState ? 'context' : 'record', text: () => name + text() };
  }

  /** The part that the program's strings and slices show, or else all of its slot. */
  extentOf(start: number, object: ObjectIndex): Extent | null {
    if (object === ROOT || !isBytes(this.stored.siteOf(object))) return null;
    const value = this.objects.at(start, object);
    return {
      start,
      bytes: this.objects.lengthOf(object) * (value?.type.size ?? 1) || this.objects.roomOf(start, object),
    };
  }

  /** Its slot, unless what is in use accounts for that. The rest of a tiny slot is other values. */
  bufferOf(address: number, object: ObjectIndex): Extent | null {
    const [used, span] = [this.extentOf(address, object), this.go.spans().at(address)];
    if (!used || !span || isTiny(span)) return null;
    const start = objectStart(span, indexIn(span, address));
    return start === address && fits(span, used.bytes) ? null : { start, bytes: roomIn(span) };
  }

  digest(address: number, maxBytes: number, object: ObjectIndex): Digest | null {
    const length = this.objects.lengthOf(object);
    // What is mostly spare room is a buffer that is being reused.
    if (length * 2 < this.stored.cell('size', object)) return null;
    const isOfText = isText(this.stored.siteOf(object));
    // Connections that were sent the same have equal buffers, which they cannot share.
    if (!isOfText && length >= MIN_IO_BUFFER && Number.isInteger(Math.log2(length))) return null;
    const { memory } = this.go.process;
    const digest = digestOf(memory, address, length, maxBytes);
    const isCounted = digest && length <= maxBytes && isOfText;
    return isCounted
      ? { ...digest, length: Array.from(memory.bytes(address, length).toString()).length }
      : digest;
  }

  private request({ address, type }: GoObject): string {
    const { process } = this.go;
    const [method, url] = [fieldOf(type, 'Method'), fieldOf(type, 'URL')];
    const path = fieldOf(pointee(url), 'Path');
    if (!method || !url || !path) return '';
    const headers = [address + method.offset, process.memory.word(address + url.offset) + path.offset];
    return quoted(headers.map((header) => process.stringAt(header, MAX_CHARACTERS) ?? '?').join(' ')).slice(
      1,
      -1,
    );
  }
}

export function goContents(go: GoHeap, stored: StoredHeap): Contents {
  const contents = new GoContents(go, stored);
  const ofValue =
    <T>(read: (value: GoObject) => T | null) =>
    (address: number, object: ObjectIndex): T | null => {
      const value = contents.objects.at(address, object);
      return value && !isShared(value) ? read(value) : null;
    };
  return {
    preview: (address, object) => contents.preview(address, object),
    fields: ofValue((value) => contents.fields(value)),
    collection: ofValue((value) =>
      stored.siteOf(value.object).plumbing ? null : (contents.typed()?.collections.of(value) ?? null),
    ),
    asLocal: ofValue((value) => contents.asLocal(value)),
    roleOf: (site) =>
      isText(site) ? 'text' : isBytes(site) && site.fullName === '[]uint8' ? 'buffer' : null,
    bufferDigest: (address, maxBytes, object) => contents.digest(address, maxBytes, object),
    wholeValues: {
      roleOf: (site) => (isBytes(site) ? 'storage' : null),
      open(address, object) {
        const extent = contents.extentOf(address, object);
        const isString =
          extent !== null && isText(stored.siteOf(object)) && contents.objects.lengthOf(object) > 0;
        return extent && { encoding: isString ? 'utf8' : 'bytes', pieces: [extent] };
      },
      bufferOf: (address, object) => contents.bufferOf(address, object),
      bytes: (start, length) => go.process.memory.bytes(start, length),
    },
  };
}
