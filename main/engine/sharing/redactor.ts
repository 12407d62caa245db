// Makes rows fit to leave, by the privacy class that each field is declared with.
import { baseName } from '../../../shared/text/format.ts';
import { lazy } from '../../../shared/util/lazy.ts';
import { ownPoolLabel, poolLabel } from '../../../shared/text/threads.ts';
import { plainWords } from '../../models/plain-words.ts';
import { numberedStandIn, PRIVATE_ADDRESS, PRIVATE_LABEL } from '../../models/privacy.ts';
import type { AnyField, Privacy } from '../../store/tables/fields.ts';
import type { TraceData } from '../trace-data.ts';
import { distinctStandIns } from './distinct.ts';
import { doubtfulAddresses } from './doubtful-addresses.ts';
import { localHomes } from './homes.ts';
import { projectPaths } from './project-paths.ts';
import { QUOTED, quotedKeys } from './quoted-keys.ts';
import { scrubber, withoutFolders } from './scrubbing.ts';

type Row = Record<string, unknown>;

const NUMBER = /^(?:\d{1,10}|0x[\da-f]{1,16})$/;
const ADDRESS = /\b0x[\da-f]+\b/g;
/** What stands for a field that does not leave, if it cannot be null. */
const EMPTY: Partial<Record<AnyField['type'], unknown>> = { text: '', integer: 0, figure: 0 };

function pathScrubber(traces: TraceData[], withValues: boolean): (text: string) => string {
  const origins = traces.flatMap((data) => data.rows('origin'));
  const sources = [...new Set(traces.flatMap((data) => data.rows('locations').map(({ file }) => file)))];
  const modules = traces.flatMap((data) =>
    data.rows('modules').flatMap(({ path, file }) => [path, file ?? path]),
  );
  const scrub = scrubber([...localHomes(), ...origins.map(({ home }) => home ?? '')], sources, [
    ...modules,
    ...origins.map(({ request }) => request.file),
  ]);
  const shorten = projectPaths(sources.map(scrub), withValues);
  const known = new Map(sources.map((source) => [source, shorten(scrub(source))]));
  return (text) => (/[\\/?%]/.test(text) ? (known.get(text) ?? shorten(scrub(text))) : text);
}

/** Each way in which a name can quote a thread's label, and that label. Without its digits a host is harder to tell. */
function quotedLabels(traces: TraceData[]): Map<string, string> {
  const labels = traces.flatMap((data) => data.rows('threads').flatMap(({ label }) => label ?? []));
  const quoted = new Map(labels.map((label) => [label, label]));
  for (const label of labels) {
    if (plainWords(label) !== label) quoted.set(poolLabel(label), label).set(ownPoolLabel(label), label);
    else if (!quoted.has(poolLabel(label))) quoted.set(poolLabel(label), label);
  }
  return quoted;
}

/** One serves all the traces of an export, so that what they have in common still has one name. */
export class Redactor {
  readonly withValues: boolean;
  /** The names that have been given a stand-in so far. */
  readonly standIns = new Map<string, string>();
  private readonly distinct = distinctStandIns(numberedStandIn);
  private readonly scrub: () => (text: string) => string;
  private readonly doubtful: () => Set<string>;
  private readonly keys: () => Set<string>;
  private readonly labels: () => Map<string, string>;

  constructor(traces: TraceData[], withValues: boolean) {
    this.withValues = withValues;
    this.scrub = lazy(() => pathScrubber(traces, withValues));
    this.doubtful = lazy(() => new Set(traces.flatMap(doubtfulAddresses)));
    this.keys = lazy(() => new Set(traces.flatMap(quotedKeys)));
    this.labels = lazy(() => quotedLabels(traces));
  }

  row<Value extends object>(fields: Record<keyof Value, AnyField>, row: Value): Value {
    const [own, shared] = [row as Row, {} as Row];
    for (const name in fields) {
      const field = fields[name];
      const given = field.standIn && !this.withValues ? own[field.standIn] : null;
      const value = own[name];
      if (typeof given === 'string' && typeof value === 'string')
        shared[name] = this.standIn(value, this.value(field, given) as string);
      else if (given && typeof given === 'object' && name in given) {
        // An importer that gives several has kept them apart itself.
        shared[name] = this.value(field, (given as Row)[name]);
        if (value !== shared[name] && value && shared[name])
          this.standIns.set(value as string, shared[name] as string);
      } else shared[name] = this.value(field, value);
    }
    return shared as Value;
  }

  /** A name of code, or a text that is made of such names. */
  readonly code = (text: string): string =>
    this.scrub()(
      this.withValues ? text : this.withoutKeys(this.withoutAddresses(this.withPlainLabels(text))),
    );

  private value(field: AnyField, value: unknown): unknown {
    if (value === null || value === undefined) return value;
    if (field.privacy === 'local' || (field.privacy === 'value' && !this.withValues))
      return field.canBeNull ? null : (EMPTY[field.type] ?? null);
    switch (field.type) {
      case 'text':
        return this.text(field.privacy, value as string);
      case 'list':
        return (value as unknown[]).map((item) => this.value(field.item, item));
      case 'map':
        return Object.fromEntries(
          Object.entries(value).map(([key, item]) => [key, this.value(field.item, item)]),
        );
      case 'record':
      case 'location':
        return this.row(field.fields, value as Row);
      default:
        return value;
    }
  }

  private text(privacy: Exclude<Privacy, 'local'>, text: string): string | null {
    switch (privacy) {
      case 'structure':
      case 'chosen':
        return text;
      case 'code':
      case 'value':
        return this.code(text);
      case 'label':
        return this.label(text);
      case 'id':
        return NUMBER.test(text) ? text : this.label(text);
      case 'address':
        return this.withValues || !this.doubtful().has(text) ? text : null;
      case 'message':
        return this.code(withoutFolders(text));
      case 'path':
        return this.code(baseName(text));
    }
  }

  private label(text: string): string {
    return this.withValues
      ? this.scrub()(text)
      : (this.standIns.get(text) ?? this.standIn(text, plainWords(text)));
  }

  private standIn(text: string, neutral: string): string {
    const own = this.distinct(text, neutral);
    if (own !== text) this.standIns.set(text, own);
    return own;
  }

  private quotedLabel(text: string): string {
    const label = this.labels().get(text) ?? text;
    return label === text ? this.label(text) : this.standIn(text, poolLabel(plainWords(label)));
  }

  /** Names and sentences have a thread's label between “ and ”, which the label can hold too. */
  private withPlainLabels(text: string): string {
    let [result, done] = ['', 0];
    for (let open = text.indexOf('“'); open >= 0; open = text.indexOf('“', done)) {
      const last = text.lastIndexOf('”');
      if (last < open) break;
      let close = last;
      while (close > open && !this.labels().has(text.slice(open + 1, close)))
        close = text.lastIndexOf('”', close - 1);
      if (close <= open) close = last;
      result += `${text.slice(done, open + 1)}${this.quotedLabel(text.slice(open + 1, close))}”`;
      done = close + 1;
    }
    return result + text.slice(done);
  }

  private withoutKeys(text: string): string {
    if (!text.includes('`')) return text;
    return text.replace(QUOTED, (path) =>
      path.replace(/[^`.]+/g, (name) => (this.keys().has(name) ? PRIVATE_LABEL : name)),
    );
  }

  private withoutAddresses(text: string): string {
    if (!text.includes('0x')) return text;
    return text.replace(ADDRESS, (address) =>
      this.doubtful().has(address) ? this.standIn(address, PRIVATE_ADDRESS) : address,
    );
  }
}
