// Each of a file's profiles becomes a thread, and those of one unit share a profile.
import { plural } from '../../../shared/text/format.ts';
import type { WeightUnit } from '../../../shared/contract.ts';
import { InputError } from '../../../shared/input/problems.ts';
import type { ByteSource } from '../../io/input-file.ts';
import { damaged, type Scanner } from '../../io/json-scanner.ts';
import { FloatList, IntList } from '../../models/columns.ts';
import { WHOLE } from '../../models/samples.ts';
import { NO_STACK } from '../../models/stacks.ts';
import { type ProfileBuilder, profileFrame } from '../common/profile/builder.ts';
import {
  type Fields,
  fieldsOf,
  listOf,
  numberOf,
  scanDocument,
  scanJson,
  textOf,
} from '../common/profile/json.ts';
import { locationIn } from '../common/profile/script-locations.ts';
import { Slices } from '../common/profile/slices.ts';
import { unitNamed } from '../common/profile/units.ts';

const NAMES: Record<WeightUnit, string> = { nanoseconds: 'Time', bytes: 'Bytes', count: 'Samples' };

/** One profile of the file. Its keys come in any order, so nothing is scaled until all are read. */
interface Part {
  about: Fields;
  stacks: IntList;
  weights: FloatList;
  slices: Slices;
}

function frameOf(builder: ProfileBuilder, fields: Fields): number {
  const [name, file] = [textOf(fields.name) || '(unnamed)', textOf(fields.file)];
  // Samplers list a function once for each of its lines. Only those without names are told apart by place.
  const isNameless = /^[(<[]/.test(name) && fields.col != null;
  const key = `${name}\0${file}\0${isNameless ? `${textOf(fields.line)}:${textOf(fields.col)}` : ''}`;
  const { module, location } = locationIn(file, numberOf(fields.line, 0), 0);
  const frame = builder.frame(key, () => profileFrame(name, { module }));
  return location ? builder.frameAt(frame, location.file, numberOf(fields.line)) : frame;
}

/** By their index in the file. They may come after the profiles. */
function readFrames(file: ByteSource, builder: ProfileBuilder): number[] {
  const frames: number[] = [];
  const isWhole = scanJson(file, (scanner) => {
    for (const key of scanner.keys()) {
      if (key !== 'shared') scanner.skipValue();
      else
        for (const inner of scanner.keys()) {
          if (inner === 'frames')
            return scanner.elements((frame) => frames.push(frameOf(builder, fieldsOf(frame))));
          scanner.skipValue();
        }
    }
  });
  if (!isWhole)
    throw new InputError('it is cut short before the names of its frames. Save or copy it again.');
  return frames;
}

function readPart(scanner: Scanner, builder: ProfileBuilder, frames: number[], part: Part): void {
  const frameAt = (index: unknown): number => {
    const frame = frames[numberOf(index)] as number | undefined;
    if (frame === undefined) throw damaged('a profile names a frame that is not there');
    return frame;
  };
  const addSample = (sample: unknown): void =>
    part.stacks.push(
      listOf(sample).reduce((stack: number, index) => builder.call(stack, frameAt(index)), NO_STACK),
    );
  const addEvent = ({ type, frame, at }: Fields): void => {
    const time = numberOf(at);
    if (Number.isNaN(time)) throw damaged('an event has no time');
    if (type === 'O') part.slices.addBegin(0, frameAt(frame), time);
    else part.slices.addEnd(0, frameAt(frame), time);
  };
  for (const key of scanner.keys()) {
    if (key === 'samples') scanner.elements(addSample);
    else if (key === 'weights') scanner.elements((weight) => part.weights.push(numberOf(weight)));
    else if (key === 'events') scanner.elements((event) => addEvent(fieldsOf(event)));
    else if (key === 'name' || key === 'unit' || key === 'startValue') part.about[key] = scanner.smallValue();
    else scanner.skipValue();
  }
}

function addPart(builder: ProfileBuilder, { about, stacks, weights, slices }: Part, number: number): void {
  const { unit, scale } = unitNamed(textOf(about.unit));
  const hasTimes = unit === 'nanoseconds';
  const scaled = (value: number): number => (hasTimes ? Math.round(value * scale) : value * scale);
  const thread = builder.thread(String(number), textOf(about.name) || null);
  let profile: number | undefined;
  const add = (start: number, weight: number, stack: number): void => {
    profile ??= builder.profile(NAMES[unit], unit, hasTimes);
    builder.samples.add(profile, thread, hasTimes ? scaled(start) : 0, scaled(weight), stack, WHOLE);
  };
  let [unweighed, negatives] = [0, 0];
  for (let sample = 0, at = numberOf(about.startValue, 0); sample < stacks.length; sample++) {
    const weight = sample < weights.length ? weights.values[sample] : NaN;
    if (Number.isNaN(weight)) unweighed++;
    else if (weight < 0) negatives++;
    else {
      // An empty stack is how the format says that nothing ran.
      if (stacks.values[sample] !== NO_STACK) add(at, weight, stacks.values[sample]);
      at += weight;
    }
  }
  builder.warnOfNegatives(negatives);
  if (unweighed > 0)
    builder.warn(`${plural(unweighed, 'sample')} without a usable weight had to be left out.`);
  slices.sweep(slices.resolve(), 0, (_, start, length, stack) => add(start, length, stack));
  if (slices.endsOutOfTurn > 0)
    builder.warn('A frame is closed while another is on top of it, so some callers may be wrong.');
}

export function readSpeedscope(file: ByteSource, builder: ProfileBuilder): void {
  const frames = readFrames(file, builder);
  const parts: Part[] = [];
  const warning = scanDocument(file, (scanner) => {
    for (const key of scanner.keys()) {
      if (key !== 'profiles') scanner.skipValue();
      else
        for (const items = scanner.items(); !items.next().done;) {
          const part = {
            about: {},
            stacks: new IntList(),
            weights: new FloatList(),
            slices: new Slices(builder),
          };
          parts.push(part);
          readPart(scanner, builder, frames, part);
        }
    }
  });
  if (warning) builder.warn(warning);
  parts.forEach((part, index) => addPart(builder, part, index + 1));
}
