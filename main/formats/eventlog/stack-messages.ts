// The binary messages that ghc-stack-profiler writes.
import { formatAddress } from '../../../shared/text/format.ts';
import { plainName } from '../../../shared/text/names.ts';
import { IntList } from '../../models/columns.ts';
import { PairIndex } from '../../models/interning.ts';
import type { FrameRecord } from '../../models/stacks.ts';
import { frameOf, locationOf, nameInfoFrame } from '../common/ghc-profile/code.ts';
import { u64At } from './header.ts';
import type { Cursor } from './replay.ts';
import type { Survey } from './survey.ts';

const LAST_PART = 0xffca;
const EARLIER_PART = 0xffcb;
const STRING = 0xffcc;
const LOCATION = 0xffcd;
const LOCATION_BYTES = 26;

const INFO_ITEM = 1;
const PLACED_ANNOTATION_ITEM = 3;
/** By tag. */
const ITEM_BYTES = [0, 9, 9, 17];

/** Joins the parts of each thread's stack. */
export class StackMessages {
  /** Messages with one of the profiler's tags that are not in its form. */
  unreadable = 0;
  private readonly survey: Survey;
  private readonly addFrame: (create: () => FrameRecord) => number;
  private readonly infoKeys = new PairIndex();
  private readonly infoFrames = new IntList();
  private readonly annotationFrames = new Map<string, number>();
  private readonly strings = new Map<number, string>();
  private readonly places = new Map<number, { file: number; span: string }>();
  /** By thread: the frames of its earlier parts, outermost first. */
  private readonly parts = new Map<number, number[]>();

  /** `addFrame` numbers a frame, and makes it only when all messages have been seen. */
  constructor(survey: Survey, addFrame: (create: () => FrameRecord) => number) {
    this.survey = survey;
    this.addFrame = addFrame;
  }

  /** The stack that this message completes, if it does, outermost first. */
  read(event: Cursor): { thread: number; frames: number[] } | null {
    const { view, bytes, start, end } = event;
    const tag = end - start >= 2 ? view.getUint16(start) : 0;
    if (tag < LAST_PART || tag > LOCATION) return null;
    if (end - start < 12 || (tag === LOCATION && end - start < LOCATION_BYTES)) {
      this.unreadable++;
    } else if (tag === STRING) {
      this.strings.set(u64At(view, start + 2), bytes.toString('utf8', start + 12, end));
    } else if (tag === LOCATION) {
      const span = `${view.getUint32(start + 10)}:${view.getUint32(start + 14)}`;
      this.places.set(u64At(view, start + 2), { file: u64At(view, end - 8), span });
    } else {
      const thread = view.getInt32(start + 6);
      const frames = this.parts.get(thread) ?? [];
      this.parts.delete(thread);
      if (!this.readItems(event, frames)) this.unreadable++;
      else if (tag === EARLIER_PART) this.parts.set(thread, frames);
      else return { thread, frames };
    }
    return null;
  }

  private readItems({ view, start, end }: Cursor, frames: number[]): boolean {
    let at = start + 12;
    for (let left = view.getUint16(start + 10); left > 0; left--) {
      const tag = at < end ? view.getUint8(at) : 0;
      const size = ITEM_BYTES.at(tag);
      if (!size || at + size > end) return false;
      frames.push(
        tag === INFO_ITEM
          ? this.infoFrame(view.getUint32(at + 1), view.getUint32(at + 5))
          : this.annotationFrame(
              u64At(view, at + 1),
              tag === PLACED_ANNOTATION_ITEM ? u64At(view, at + 9) : null,
            ),
      );
      at += size;
    }
    return true;
  }

  private infoFrame(high: number, low: number): number {
    const key = this.infoKeys.intern(high | 0, low | 0);
    if (key === this.infoFrames.length)
      this.infoFrames.push(this.addFrame(() => this.describeInfo(high, low)));
    return this.infoFrames.values[key];
  }

  private describeInfo(high: number, low: number): FrameRecord {
    const address = formatAddress(high * 2 ** 32 + low);
    const table = this.survey.infoTable(high, low);
    if (!table)
      return frameOf(plainName(address, 'frame'), {
        kind: 'haskell',
        function: null,
        address,
        method: 'none',
      });
    const named = nameInfoFrame(table, () => this.survey.ownerOf(high, low, table.module));
    return frameOf(named, { kind: 'haskell', function: table.label || null, address, method: 'ipe' });
  }

  private annotationFrame(text: number, place: number | null): number {
    const key = `${text} ${place}`;
    const frame = this.annotationFrames.get(key) ?? this.addFrame(() => this.describeAnnotation(text, place));
    this.annotationFrames.set(key, frame);
    return frame;
  }

  /** The program chose its text at run time, so it is the user's data. */
  private describeAnnotation(text: number, placeId: number | null): FrameRecord {
    const label = this.strings.get(text) ?? 'annotation';
    const place = placeId === null ? undefined : this.places.get(placeId);
    const location =
      place &&
      locationOf({ label, module: '', place: `${this.strings.get(place.file) ?? ''}:${place.span}` });
    return frameOf(
      { ...plainName(label, 'frame'), location: location ?? null },
      { kind: 'haskell', type: 'ANN_FRAME', redactedName: '(annotation)' },
    );
  }
}
