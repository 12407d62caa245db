// Times, addresses, paths and big numbers, mostly as their `toString` writes them.
import { SocketAddress } from 'node:net';
import { formatCount } from '../../../shared/text/format.ts';
import { escaped } from '../../../shared/text/quoting.ts';
import { NO_OBJECT } from './id-index.ts';
import { BYTE, INT, LONG } from './sub-records.ts';
import type { Values } from './values.ts';

const MAX_CHARACTERS = 200;
/** Writing a longer number in decimal takes too long for a preview. */
const MAX_WORDS = 1024;
const MAX_PATH_BYTES = 4096;
/** A `BigDecimal` has this where its digits do not fit a `long`. */
const INFLATED = -(2n ** 63n);

/** Thrown where a field is not as expected, so that nothing is shown. */
class Unreadable extends Error {}

function need<T>(value: T | null | undefined): T {
  if (value === null || value === undefined) throw new Unreadable();
  return value;
}

class Instance {
  private readonly values: Values;
  private readonly object: number;

  constructor(values: Values, object: number) {
    this.values = values;
    this.object = object;
  }

  int(name: string): number {
    return need(this.values.number(this.object, name));
  }

  long(name: string): bigint {
    const { type, offset } = need(this.values.field(this.object, name));
    return BigInt(this.values.primitive(LONG, need(type === LONG ? offset : null)));
  }

  /** A reference to what a cut dump lacks is not null, so it throws. */
  optional(name: string): Instance | null {
    const target = this.values.reference(this.object, name);
    if (target !== NO_OBJECT) return new Instance(this.values, target);
    return this.values.isNull(this.object, name) ? null : need<Instance>(null);
  }

  part(name: string): Instance {
    return need(this.optional(name));
  }

  text(name: string): string | null {
    const string = this.optional(name);
    return string && this.values.text(need(this.values.characters(string.object)), MAX_CHARACTERS + 1);
  }

  /** Of an array. */
  length(): number {
    return need(this.values.elements(this.object)).length;
  }

  hex(type: number, bytes: number): string {
    const array = need(this.values.elements(this.object));
    const isExpected = array.type === type && array.length * (type === INT ? 4 : 1) === bytes;
    return this.values.bytes(need(isExpected ? array.offset : null), bytes).toString('hex');
  }
}

const padded = (value: number, digits = 2): string => String(value).padStart(digits, '0');

/** In groups of three digits. */
const fraction = (nanos: number): string =>
  nanos === 0 ? '' : `.${padded(nanos, 9).replace(/(000)+$/, '')}`;

function instant(seconds: number, nanos: number): string {
  const date = new Date(seconds * 1000);
  return need(Number.isNaN(date.getTime()) ? null : date.toISOString()).replace('.000', fraction(nanos));
}

/** After a setter such as `setYear`, the time is in `cdate` until it is next read. */
function date(own: Instance, nanos = 0): string {
  need(own.optional('cdate')?.int('normalized') === 0 ? null : true);
  const millis = Number(own.long('fastTime'));
  const seconds = Math.floor(millis / 1000);
  return instant(seconds, (millis - seconds * 1000) * 1e6 + nanos);
}

function localDate(own: Instance): string {
  const year = own.int('year');
  const sign = year < 0 ? '-' : year > 9999 ? '+' : '';
  return `${sign}${padded(Math.abs(year), 4)}-${padded(own.int('month'))}-${padded(own.int('day'))}`;
}

function localTime(own: Instance): string {
  const [second, nano] = [own.int('second'), own.int('nano')];
  const rest = second === 0 && nano === 0 ? '' : `:${padded(second)}${fraction(nano)}`;
  return `${padded(own.int('hour'))}:${padded(own.int('minute'))}${rest}`;
}

const localDateTime = (own: Instance): string =>
  `${localDate(own.part('date'))}T${localTime(own.part('time'))}`;

const offsetDateTime = (own: Instance): string =>
  localDateTime(own.part('dateTime')) + need(own.part('offset').text('id'));

function zonedDateTime(own: Instance): string {
  const zone = need(own.part('zone').text('id'));
  return offsetDateTime(own) + (zone === own.part('offset').text('id') ? '' : `[${zone}]`);
}

function duration(own: Instance): string {
  const total = own.long('seconds') * 10n ** 9n + BigInt(own.int('nanos'));
  const [sign, nanos] = total < 0n ? ['-', -total] : ['', total];
  const minutes = nanos / (60n * 10n ** 9n);
  const seconds = (Number(nanos % (60n * 10n ** 9n)) / 1e9).toFixed(9).replace(/\.?0+$/, '');
  const parts = [`${minutes / 60n}H`, `${minutes % 60n}M`, `${seconds}S`].filter(
    (part) => !/^0\w$/.test(part),
  );
  return `PT${parts.map((part) => sign + part).join('') || '0S'}`;
}

function inet4(own: Instance): string {
  const address = own.part('holder').int('address');
  return [24, 16, 8, 0].map((shift) => (address >>> shift) & 255).join('.');
}

function inet6(own: Instance): string {
  const holder = own.part('holder6');
  const groups = holder
    .part('ipaddress')
    .hex(BYTE, 16)
    .replace(/(.{4})(?!$)/g, '$1:');
  const scope = holder.int('scope_id');
  return new SocketAddress({ address: groups, family: 'ipv6' }).address + (scope > 0 ? `%${scope}` : '');
}

const IPV4 = 1;

function inetAddress(own: Instance, port?: number): string {
  const host = own.part('holder').text('hostName');
  const isIpv4 = own.part('holder').int('family') === IPV4;
  const address = isIpv4 ? inet4(own) : inet6(own);
  const place = port === undefined ? address : `${isIpv4 ? address : `[${address}]`}:${port}`;
  return host && host !== address ? `${host}/${place}` : place;
}

function socketAddress(own: Instance): string {
  const holder = own.part('holder');
  const [address, port] = [holder.optional('addr'), holder.int('port')];
  return address ? inetAddress(address, port) : `${need(holder.text('hostname'))}:${port}`;
}

function integer(own: Instance): bigint {
  const magnitude = own.part('mag');
  const words = need(magnitude.length() <= MAX_WORDS ? magnitude.length() : null);
  return BigInt(own.int('signum')) * BigInt(`0x0${magnitude.hex(INT, 4 * words)}`);
}

/** A number that was only cut short would hide how large it is. */
function bigInteger(own: Instance): string {
  const text = String(integer(own));
  const digits = text.replace('-', '').length;
  return text.length > MAX_CHARACTERS ? `${text.slice(0, 40)}… (${formatCount(digits)} digits)` : text;
}

function bigDecimal(own: Instance): string {
  const [compact, scale] = [own.long('intCompact'), own.int('scale')];
  const unscaled = compact === INFLATED ? integer(own.part('intVal')) : compact;
  const [sign, digits] = unscaled < 0n ? ['-', String(-unscaled)] : ['', String(unscaled)];
  const exponent = digits.length - 1 - scale;
  const isLong = digits.length > MAX_CHARACTERS - 20;
  if (scale < 0 || exponent < -6 || isLong) {
    const rest = isLong ? `${digits.slice(1, 40)}…` : digits.slice(1);
    return `${sign}${digits[0]}${rest && `.${rest}`}E${exponent < 0 ? '' : '+'}${exponent}`;
  }
  const whole = digits.padStart(scale + 1, '0');
  return scale === 0 ? sign + whole : `${sign}${whole.slice(0, -scale)}.${whole.slice(-scale)}`;
}

function uuid(own: Instance): string {
  const half = (name: string): string => BigInt.asUintN(64, own.long(name)).toString(16).padStart(16, '0');
  return (half('mostSigBits') + half('leastSigBits')).replace(/(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
}

const affixed = (before: string, text: string | null, after = ''): string =>
  text === null ? '' : before + text + after;

/** One that `resolve` or `normalize` made has only its parts, until it is first written. */
function uri(own: Instance): string {
  const whole = own.text('string');
  if (whole !== null) return whole;
  const rest =
    affixed('//', own.text('authority')) + need(own.text('path')) + affixed('?', own.text('query'));
  return affixed('', own.text('scheme'), ':') + rest + affixed('#', own.text('fragment'));
}

const url = (own: Instance): string =>
  `${need(own.text('protocol'))}:${affixed('//', own.text('authority') || null)}${own.text('file') ?? ''}${affixed('#', own.text('ref'))}`;

function unixPath(own: Instance): string {
  const bytes = own.part('path');
  return Buffer.from(
    bytes.hex(BYTE, need(bytes.length() <= MAX_PATH_BYTES ? bytes.length() : null)),
    'hex',
  ).toString();
}

export const JDK_EXCHANGE = 'sun.net.httpserver.ExchangeImpl';

const exchange = (own: Instance): string =>
  `${need(own.text('method'))} ${own.part('uri').text('path') ?? ''}`;

const WRITERS = new Map<string, (own: Instance) => string>([
  ['java.util.Date', (own) => date(own)],
  ['java.sql.Date', (own) => date(own)],
  ['java.sql.Timestamp', (own) => date(own, own.int('nanos'))],
  ['java.time.Instant', (own) => instant(Number(own.long('seconds')), own.int('nanos'))],
  ['java.time.LocalDate', localDate],
  ['java.time.LocalTime', localTime],
  ['java.time.LocalDateTime', localDateTime],
  ['java.time.OffsetDateTime', offsetDateTime],
  ['java.time.ZonedDateTime', zonedDateTime],
  ['java.time.Duration', duration],
  ['java.net.Inet4Address', (own) => inetAddress(own)],
  ['java.net.Inet6Address', (own) => inetAddress(own)],
  ['java.net.InetSocketAddress', socketAddress],
  ['java.math.BigInteger', bigInteger],
  ['java.math.BigDecimal', bigDecimal],
  ['java.util.UUID', uuid],
  ['java.net.URI', uri],
  ['java.net.URL', url],
  ['java.io.File', (own) => need(own.text('path'))],
  ['sun.nio.fs.UnixPath', unixPath],
  ['sun.nio.fs.WindowsPath', (own) => need(own.text('path'))],
  [JDK_EXCHANGE, exchange],
  ['sun.net.httpserver.HttpExchangeImpl', (own) => exchange(own.part('impl'))],
  ['sun.net.httpserver.HttpsExchangeImpl', (own) => exchange(own.part('impl'))],
]);

/** Null for any other class. */
export function writtenValue(values: Values, object: number, className: string): string | null {
  try {
    const text = WRITERS.get(className)?.(new Instance(values, object));
    if (text === undefined) return null;
    const safe = text.slice(0, MAX_CHARACTERS).replace(/[\p{C}\p{Zl}\p{Zp}]/gu, escaped);
    return text.length > MAX_CHARACTERS ? `${safe}…` : safe;
  } catch (error) {
    if (error instanceof Unreadable) return null;
    throw error;
  }
}
