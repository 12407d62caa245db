// The heap of a stripped Go 1.24 program. `test/versions` checks types, and the collector's own figures.
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { entryPath, fieldPath } from '../../../../main/runtimes/go/types/field-paths.ts';
import { type GoType, packageOf, shortName } from '../../../../main/runtimes/go/types/go-type.ts';
import { coreFixture } from '../../../fixtures/unpacked.ts';
import { checkHeapClaims } from '../../analysis/findings/heap-checker.ts';
import { json } from '../../cli/run.ts';
import { analysed } from '../../engine/traces.ts';

const typeOf = (name: string, kind: GoType['kind'], size: number, parts: object = {}): GoType => ({
  name,
  kind,
  size,
  element: () => null,
  fields: () => [],
  ...parts,
});
const POINTER = typeOf('*int', 'pointer', 8);
const arrayOf = (element: GoType, count: number) =>
  typeOf(`[${count}]${element.name}`, 'array', count * element.size, { element: () => element });

function struct(name: string, members: Record<string, GoType>) {
  let size = 0;
  const fields = Object.entries(members).map(([name, type]) => ({
    name,
    type,
    offset: (size += type.size) - type.size,
  }));
  return typeOf(name, 'struct', size, { fields: () => fields });
}

test('has a heap without DWARF, says that types are missing, and counts no reserved space', async () => {
  const { request } = coreFixture('go/threads');
  const ask = (command: string, ...options: string[]) =>
    json(command, request.file, '--exe', request.exe, ...options);
  const [heap, memory, { threads }] = [ask('heap', '--limit', '0'), ask('memory'), ask('stacks')];
  expect(heap.warnings).toEqual([expect.stringContaining('types of Go’s objects are missing')]);
  const named = heap.rows.filter(({ name }: any) => !/^[\d,]+ bytes with/.test(name));
  const goroutines = threads.filter(({ kind }: any) => kind === 'goroutine');
  expect(named).toMatchObject([{ name: 'runtime.g', count: goroutines.length }]);
  // Go maps its heap 4 MiB at a time.
  const ofGo = memory.rows.filter(({ name }: any) => /\bGo/.test(name));
  expect(ofGo.reduce((sum: number, { bytes }: any) => sum + bytes, 0) % 2 ** 22).toBe(0);
  expect(memory.bytes).toBeLessThan(20e6);
  checkHeapClaims(await analysed(request));
});

test('a pointer is named as the package that declares its holder would write it', () => {
  const inner = struct('main.inner', { first: POINTER, items: arrayOf(POINTER, 4) });
  const pool = struct('sync.Pool', { local: POINTER, New: POINTER });
  const server = struct('main.Server', { inner, pool });
  expect([0, 24, 40, 48].map((offset) => fieldPath(server, offset))).toEqual([
    'inner.first',
    'inner.items[2]',
    'pool',
    'pool.New',
  ]);
});

test('a pointer in a group or a bucket is a key or a value, whatever its slot', async () => {
  const [control, keys] = [typeOf('uint64', 'uint', 8), arrayOf(POINTER, 8)];
  const group = struct('group', {
    ctrl: control,
    slots: arrayOf(struct('slot', { key: POINTER, elem: POINTER }), 8),
  });
  const bucket = struct('bucket', { tophash: control, keys, values: keys });
  await fc.assert(
    fc.property(fc.nat(15), (word) => {
      expect(entryPath(group, 8 + 8 * word)).toBe(word % 2 ? 'value' : 'key');
      expect(entryPath(bucket, 8 + 8 * word)).toBe(word >= 8 ? 'value' : 'key');
    }),
  );
});

test.each([
  ['net/http.Request', 'http.Request', 'net/http'],
  ['gopkg.in/yaml%2ev3.Node', 'yaml%2ev3.Node', 'gopkg.in/yaml.v3'],
  ['main.Cache[example.org/shop/orders.Order]', 'main.Cache[orders.Order]', 'main'],
  ['map[string]interface {}', 'map[string]any', null],
])('%s', (name, short, path) => expect([shortName(name), packageOf(name)]).toEqual([short, path]));
