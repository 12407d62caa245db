import { expect, test } from 'vitest';
import { withSourceLines } from '../../../../main/analysis/findings/source/search.ts';
import { RUNTIME_RULES } from '../../../../main/runtimes/runtimes.ts';
import { wholeLine } from '../../../../shared/source/location.ts';

const FILE = wholeLine('Cache.java', 1);

/** `files` has each file's lines. Only the first is known to the trace, unless they are Java. */
function search(finding, files: Record<string, string[]>, program = {}) {
  const names = Object.keys(files).filter((name, at) => at === 0 || name.endsWith('.java'));
  return withSourceLines(
    { evidence: [], heapClaims: [], location: null, ...finding },
    {
      source: ({ file }) =>
        files[file]
          ? { status: 'found', path: '', text: files[file].join('\n') }
          : { status: 'missing', searched: [] },
      files: () => names.map((name) => wholeLine(name, 1)),
      ...program,
    } as never,
    RUNTIME_RULES,
  );
}
const places = (...given: Parameters<typeof search>) =>
  search(...given).evidence.map(({ location }) => `${location.file}:${location.line}`);
const lines = (finding, source: string[], file = FILE.file) =>
  search(finding, { [file]: source }).evidence.map(({ location }) => location.line);

test('a holder’s name leads to the lines that add to it', () => {
  const source = [
    '// cache.put(old)',
    'Map cache = new HashMap();',
    'subcache.put(a);',
    'if (cache == null) cache.get(a);',
    'this.cache.put(a, b);',
    'cache[key] = value;',
    'log("cache.put(x)"); // cache.add(y)',
  ];
  expect(lines({ holderName: '`cache`', holderFiles: [FILE] }, source)).toEqual([5, 6, 2]);
});

test('the class of the entries leads to the lines where one registers itself', () => {
  const source = [
    'list.add(this.name);',
    'bus.register(this);',
    'feed.on("x", () => this.go());',
    'all.push(this)',
  ];
  const file = ['class Entry {', ...source.map((line) => `  ${line}`), '}', 'bus.register(this);'];
  expect(lines({ entryFile: FILE, entryName: '`Entry`' }, file)).toEqual([3, 5, 4]);
});

test('in Haskell, the definition around a line leads to what stores, forks or locks', () => {
  const source = [
    'other = modifyIORef a f',
    'watch ref = do',
    '  forkIO $',
    '    withMVar lock $ -- check',
    "    modifyIORef' ref (Entry 1 :)",
  ];
  const found = (kind, rule) => lines({ location: wholeLine('Watch.hs', 2), kind, rule }, source, 'Watch.hs');
  expect(found('leak', 'accumulation')).toEqual([5]);
  expect(found('leak', 'stuck-threads')).toEqual([3, 4]);
  expect(found('deadlock', 'deadlock')).toEqual([4]);
});

const INLINED = {
  'Main.hs': [
    'import qualified Shop.Till as Till',
    'import Shop.Stock',
    'main = do',
    '  Till.add till "restock"',
  ],
  'Shop/Till.hs': [
    'add :: Till -> IO ()',
    'add till _ =',
    '  modifyMVar_ till pure',
    'sub till = takeMVar till',
  ],
  'Shop/Stock.hs': [
    'import qualified Data.Map as M',
    'import qualified Data.IntMap.Strict as I',
    'add = putMVar a (I.insertWith (+))',
    'restock = putMVar a (M.insertWith (+))',
  ],
};

test('a line into which code was inlined leads to the definition that it names', () => {
  const finding = { location: wholeLine('Main.hs', 4), kind: 'deadlock', rule: 'deadlock' };
  expect(places(finding, INLINED)).toEqual(['Shop/Till.hs:3']);
});

test('a constructor is looked for where it is applied, and not where its type is named', () => {
  const source = [
    'data Fix = Fix Int',
    'instance FromJSON Fix where',
    '  parseJSON o = Fix <$> o .: "at"',
    'origin :: Fix',
  ];
  expect(lines({ entryName: '`Fix`', entryFile: wholeLine('Fix.hs', 1) }, source, 'Fix.hs')).toEqual([3]);
});

test('a container’s own thunks lead to the calls of its lazy module', () => {
  const finding = { rule: 'thunk-chain', heapClaims: [{ claim: 'chain', site: 0 }] };
  const from = (module) => places(finding, INLINED, { siteAt: () => ({ module }) });
  expect(from('Data.Map.Internal')).toEqual(['Shop/Stock.hs:4']);
  expect(from('Data.IntMap.Internal')).toEqual([]);
});

test.each([
  ['pool-7-thread-1', ['Job.java:1', 'Main.java:2']],
  ['reader-12', ['Feed.java:2']],
  ['read-1', []],
])('threads named %s lead to where such are made', (label, expected) => {
  const files = {
    'Main.java': ['public static void main(String[] args) {', 'server.use(Executors.newCachedThreadPool());'],
    'Job.java': ['var pool = Executors.newFixedThreadPool(2);'],
    'Feed.java': ['log("reader");', 'new Thread(work, "reader-" + id).start();'],
  };
  const finding = { rule: 'stuck-threads', kind: 'leak', threads: Array(40).fill(0) };
  expect(places(finding, files, { threadLabel: () => label })).toEqual(expected);
});

test('one of several writes to streams is not made the finding’s line', () => {
  const found = (source) => search({ rule: 'unsent-writes' }, { 'feed.js': source }).location?.line;
  expect(found(['res.send(page);', 'socket.write(frame);'])).toBe(2);
  expect(found(['log.write(line);', 'socket.write(frame);'])).toBeUndefined();
});
