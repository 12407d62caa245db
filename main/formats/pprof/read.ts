import { type Label, type Location, Profile } from 'pprof-format';
import { baseName, formatBytes } from '../../../shared/text/format.ts';
import { withinLimit } from '../../../shared/input/limits.ts';
import { InputError } from '../../../shared/input/problems.ts';
import { type ByteSource, readRange } from '../../io/input-file.ts';
import { WHOLE } from '../../models/samples.ts';
import { NO_STACK } from '../../models/stacks.ts';
import { type ProfileBuilder, profileFrame } from '../common/profile/builder.ts';
import { moduleOf, symbolFrame } from '../common/profile/symbols.ts';
import { unitNamed } from '../common/profile/units.ts';
import { outlineOf } from './wire.ts';

type Numeric = number | bigint;

/** The decoder makes an object of each message, many times the size of the file. Real profiles are summed up. */
const MAX_BYTES = 256e6;
/** `net/http.(*conn).serve` is in `net/http`. */
const GO_PACKAGE = /^(?:[^/([]*\/)*[^/.([]+(?=\.)/;

const damaged = (cause: string): InputError =>
  new InputError(`it is a pprof profile that is cut short or damaged: ${cause}. Fetch or copy it again.`);

const signed = (value: Numeric): number =>
  typeof value === 'number' ? value : Number(BigInt.asIntN(64, value));

/** The decoder gives a BigInt for any number that was written long, whatever its size. */
const keyOf = (id: Numeric): Numeric => (id <= Number.MAX_SAFE_INTEGER ? Number(id) : id);

function byId<Row extends { id: Numeric }>(rows: Row[]): (id: Numeric) => Row | undefined {
  const table = new Map(rows.map((row) => [keyOf(row.id), row]));
  return (id) => table.get(keyOf(id));
}

function decode(file: ByteSource): Profile {
  if (file.size > MAX_BYTES)
    throw new InputError(
      `it is a pprof profile of more than ${formatBytes(MAX_BYTES)} unpacked, which is the limit. Make it smaller with pprof -proto -focus.`,
    );
  const bytes = readRange(file, 0, file.size);
  const { isValid, isCut, hasEmptyString, fields, innerMessages } = outlineOf(bytes);
  if (!isValid || isCut || !hasEmptyString) throw damaged('its names or samples are incomplete');
  withinLimit(fields + innerMessages, 'pprof records');
  try {
    return Profile.decode(bytes);
  } catch (error) {
    throw damaged((error as Error).message);
  }
}

function textIn({ stringTable }: Profile, index: Numeric): string {
  const text = stringTable.strings.at(Number(index));
  if (text === undefined) throw damaged('it names a string that is not there');
  return text;
}

/** Gives the frames of a location, outermost first: all but that one were inlined. */
function locationFrames(profile: Profile, builder: ProfileBuilder): (location: Location) => number[] {
  const [functionOf, mappingOf] = [byId(profile.function), byId(profile.mapping)];
  return ({ line: lines, mappingId, address }) => {
    const mapping = mappingOf(mappingId);
    const binary = mapping ? baseName(textIn(profile, mapping.filename)) : '';
    if (lines.length === 0) {
      builder.warn(
        'Some frames are bare addresses. To name them, run: pprof -proto -output=OUT BINARY PROFILE',
      );
      const shift = mapping && binary ? BigInt(mapping.fileOffset) - BigInt(mapping.memoryStart) : 0n;
      const name = `${binary && `${binary}+`}0x${BigInt.asUintN(64, BigInt(address) + shift).toString(16)}`;
      return [builder.frame(name, () => profileFrame(name, { function: null, module: binary || null }))];
    }
    return lines.toReversed().map(({ functionId, line }, depth) => {
      const record = functionOf(functionId);
      if (!record) throw damaged('it names a function that is not there');
      const name = textIn(profile, record.name) || textIn(profile, record.systemName) || '(anonymous)';
      const file = textIn(profile, record.filename);
      const frame = builder.frame(`${name}\0${file}\0${record.startLine}`, () => {
        const goPackage = /\.(go|s)$/.test(file) ? GO_PACKAGE.exec(name)?.[0] : undefined;
        const module = goPackage ?? (binary || moduleOf(file));
        return symbolFrame(name, { module, category: goPackage === 'runtime' ? 'runtime' : 'frame' });
      });
      return builder.frameAt(frame, file, Number(line), depth > 0);
    });
  };
}

/** Other labels are the user's data, and are not kept. */
function threadOf(profile: Profile, builder: ProfileBuilder, labels: Label[]): number {
  let [id, name]: (string | undefined)[] = [];
  for (const { key, str, num } of labels) {
    const label = textIn(profile, key);
    if (/^(thread[ _.]?id|tid)$/i.test(label)) id = textIn(profile, str) || String(num);
    else if (/^thread([ _.]?name)?$/i.test(label)) name = textIn(profile, str) || String(num);
  }
  return builder.thread(id, name);
}

/** The type that pprof would show comes first: the one that the file names, or else its last. */
function sampleTypes(profile: Profile, builder: ProfileBuilder) {
  const types = profile.sampleType.map(({ type, unit }, column) => ({
    column,
    name: textIn(profile, type) || 'samples',
    ...unitNamed(textIn(profile, unit)),
  }));
  const chosen = types.findIndex(({ name }) => name === textIn(profile, profile.defaultSampleType));
  return [...types.splice(chosen, 1), ...types].map((type) => {
    const number = builder.profile(type.name, type.unit, false);
    builder.profiles.values[number].samples = profile.sample.length;
    return { ...type, number };
  });
}

export function readPprof(file: ByteSource, builder: ProfileBuilder): void {
  const profile = decode(file);
  const framesOf = locationFrames(profile, builder);
  const locationOf = byId(
    profile.location.map((location) => ({ id: location.id, frames: framesOf(location) })),
  );
  const types = sampleTypes(profile, builder);
  let negatives = 0;
  for (const { locationId, value, label } of profile.sample) {
    if (value.length !== types.length) throw damaged('a sample does not have one value for each type');
    let stack = NO_STACK;
    for (let at = locationId.length - 1; at >= 0; at--) {
      const location = locationOf(locationId[at]);
      if (!location) throw damaged('it names a location that is not there');
      for (const frame of location.frames) stack = builder.call(stack, frame);
    }
    const thread = threadOf(profile, builder, label);
    for (const { column, number, scale } of types) {
      const weight = signed(value[column]) * scale;
      if (weight > 0) builder.samples.add(number, thread, 0, weight, stack, WHOLE);
      else if (weight < 0) negatives++;
    }
  }
  builder.warnOfNegatives(negatives);
}
