import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { madeAt } from '../../../../main/analysis/findings/heap/holder-words.ts';
import { PLAIN_TRAITS } from '../../../../main/models/traits.ts';
import { elfOf } from '../../../fixtures/debuginfo/programs.ts';
import { coreFixture, unpacked, unpackedJson } from '../../../fixtures/unpacked.ts';
import { checkHeapClaims } from '../../analysis/findings/heap-checker.ts';
import { analysed } from '../../engine/traces.ts';

async function open(name: string, edit = (_exe: Buffer) => {}) {
  const { request, exe, write } = coreFixture(`typed/${name}`);
  edit(exe);
  write('program', exe);
  const trace = await analysed(request);
  const { data } = trace.own;
  const [sites, counts] = [data.rows('sites'), {}];
  for (const site of data.column('site'))
    if (sites[site].counted) counts[sites[site].name] = (counts[sites[site].name] ?? 0) + 1;
  const sentences = trace.findings().map(({ title, text }) => `${title} ${text}`);
  return { trace, sites, counts, sentences };
}

/** The line of a fixture's source that starts with some text. */
const lineOf = (file: string, start: string) =>
  readFileSync(new URL(`../../../fixtures/typed/${file}`, import.meta.url), 'utf8')
    .split('\n')
    .findIndex((line) => line.startsWith(start)) + 1;

test.each(['registry', 'shop-gcc', 'shop-clang', 'depot'])(
  '%s has as many of each type as it counted itself',
  async (name) => {
    const { counts, trace } = await open(name);
    expect(counts).toMatchObject(unpackedJson(`typed/${name}`));
    checkHeapClaims(trace);
  },
);

test('a union, a pointer into a block, and a block of the wrong size give no type', async () => {
  const { counts } = await open('registry');
  expect(Object.keys(counts).filter((name) => /^(decoy|link|job|header|large|long)\b/.test(name))).toEqual(
    [],
  );
});

test.each(['shop-gcc', 'shop-clang'])('the findings of %s name fields and their entries', async (name) => {
  const { sentences, sites, trace } = await open(name);
  const order = lineOf('shop.cpp', 'struct Order');
  for (const pattern of [
    `^The field \`orders\` of \`shop::Server\` holds .* with 1,500 \`shop::Order \\(map node\\)\`, defined at shop.cpp:${order}\\.`,
    '^The field `payments` of `shop::Server` holds .* with 1,400 `shop::Card`',
    '^The field `pages` of the global `shop::caches` holds .* with 1,100 `std::string buffer`',
  ])
    expect(sentences).toContainEqual(expect.stringMatching(pattern));
  const holder = trace
    .findings()
    .flatMap(({ evidence }) => evidence)
    .find(({ text }) => /holder.*`pages`/.test(text));
  expect(holder.location.line).toBe(lineOf('shop.cpp', 'Caches caches'));
  // These are the traits of a Haskell core too, as far as lines go.
  const card = sites.find((site) => site.name === 'shop::Card');
  expect(madeAt({ traits: PLAIN_TRAITS } as any, card.location, card)).toMatch(/^, defined at/);
});

test('a static of Rust is seen through its wrappers', async () => {
  const { sentences } = await open('depot');
  expect(sentences[0]).toMatch(/^The global `depot::SESSIONS` holds .* with 1,500 `depot::Session \(Arc\)`/);
});

test('without DWARF, the entries are those that RTTI names', async () => {
  const { fileOffset } = elfOf(unpacked('typed/shop-gcc')).section('.debug_info');
  const { sentences, counts } = await open('shop-gcc', (exe) => exe.writeUInt32LE(0x7fffffff, fileOffset));
  expect(counts['shop::Receipt']).toBeUndefined();
  expect(sentences[0]).toMatch(/^The global `shop::server` .* with 1,400 `shop::Card`/);
});

test('a container retains all its storage, whatever stale words point into it', async () => {
  const { trace } = await open('depot');
  const { data } = trace.own;
  const site = data.column('site');
  const named = (name) => [...site.keys()].filter((object) => data.siteOf(object).name === name);
  const storage = [...named('BTreeMap<u64, depot::Parcel> node'), ...named('Vec<u8> buffer')];
  const bytes = storage.reduce((sum, object) => sum + data.cell('size', object), 0);
  expect(data.cell('retained', named('depot::PARCELS')[0])).toBe(bytes);
});

test('what is left in the spare capacity of a vector or a deque retains nothing', async () => {
  const [{ trace }, { shelved, queued }] = [await open('spare'), unpackedJson('typed/spare')];
  const { data } = trace.own;
  const retainedBy = (name) =>
    data.cell(
      'retained',
      data.column('site').findIndex((_, object) => data.siteOf(object).name === name),
    );
  expect(retainedBy('shelf')).toBe(shelved);
  expect(retainedBy('waiting')).toBeGreaterThan(queued);
});

test('what only a word after the end of a text points to is probably leaked', async () => {
  const { trace } = await open('spare');
  expect(trace.findings()).toContainEqual(
    expect.objectContaining({ rule: 'leftover-pointers', bytes: unpackedJson('typed/spare').lost }),
  );
  checkHeapClaims(trace);
});
