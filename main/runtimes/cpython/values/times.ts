// The types of `datetime`, as `str` writes them.
import type { Objects } from '../objects.ts';
import { inherits, type PyType } from '../types.ts';

/** From the end of the header: a hash, then a flag for a time zone and the fields, highest byte first. */
const [HAS_ZONE, FIELDS, ZONE] = [8, 9, 24];
const DELTA = { days: 8, seconds: 12, microseconds: 16 };

const padded = (value: number, width = 2): string => String(value).padStart(width, '0');
const fraction = (microseconds: number): string => (microseconds > 0 ? `.${padded(microseconds, 6)}` : '');

function showDelta({ memory }: Objects, body: number): string {
  const [days, seconds] = [memory.i32(body + DELTA.days), memory.i32(body + DELTA.seconds)];
  const clock = `${Math.floor(seconds / 3600)}:${padded(Math.floor(seconds / 60) % 60)}:${padded(seconds % 60)}`;
  const whole = days === 0 ? '' : `${days} day${Math.abs(days) === 1 ? '' : 's'}, `;
  return whole + clock + fraction(memory.i32(body + DELTA.microseconds));
}

/** Only a fixed offset can be told without running the zone's code. */
function showZone(objects: Objects, zone: number): string {
  const { memory, layout } = objects;
  const type = objects.typeOf(zone);
  if (type?.fullName !== 'datetime.timezone') return ` (in a ${type?.name ?? 'time zone'})`;
  const delta = memory.word(zone + layout.header) + layout.header;
  const minutes = Math.trunc(
    (memory.i32(delta + DELTA.days) * 86_400 + memory.i32(delta + DELTA.seconds)) / 60,
  );
  return `${minutes < 0 ? '-' : '+'}${padded(Math.floor(Math.abs(minutes) / 60))}:${padded(Math.abs(minutes) % 60)}`;
}

/** Null for any other type. */
export function showTime(objects: Objects, object: number, type: PyType): string | null {
  const { memory, layout } = objects;
  const body = object + layout.header;
  if (inherits(type, 'datetime.timedelta')) return showDelta(objects, body);
  const fields = inherits(type, 'datetime.date') ? memory.bytes(body + FIELDS, 10) : null;
  if (fields?.length !== 10) return null;
  const date = `${padded(fields.readUInt16BE(), 4)}-${padded(fields[2])}-${padded(fields[3])}`;
  if (!inherits(type, 'datetime.datetime')) return date;
  const clock = `${padded(fields[4])}:${padded(fields[5])}:${padded(fields[6])}${fraction(fields.readUIntBE(7, 3))}`;
  return `${date} ${clock}${memory.u8(body + HAS_ZONE) ? showZone(objects, memory.word(body + ZONE)) : ''}`;
}
