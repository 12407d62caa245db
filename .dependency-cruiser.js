// The import boundaries. Data moves one way, from file to window, and imports follow it.

const BASICS = ['shared/', 'main/models/', 'main/io/', 'main/parallel/'];
const READERS = [...BASICS, 'main/debuginfo/', 'main/target/'];
const FRONT_END = ['shared/', 'main/engine/', 'main/store/library.ts', 'main/store/library-contents.ts'];

/** Each layer may import itself and what is listed here, and nothing else in the project. */
const LAYERS = {
  'shared/': [],
  'renderer/': ['shared/'],
  'main/parallel/': ['shared/'],
  'main/models/': ['shared/', 'main/parallel/'],
  'main/io/': ['shared/'],
  'main/debuginfo/': BASICS,
  'main/target/': [...BASICS, 'main/debuginfo/'],
  'main/unwind/': READERS,
  'main/runtimes/': [...READERS, 'main/unwind/', 'main/analysis/'],
  'main/formats/': [...READERS, 'main/unwind/', 'main/runtimes/', 'main/store/portable/'],
  'main/analysis/': ['shared/', 'main/models/'],
  'main/store/': ['shared/', 'main/models/'],
  'main/engine/': [
    ...READERS,
    'main/unwind/',
    'main/runtimes/',
    'main/formats/',
    'main/analysis/',
    'main/store/',
  ],
  'main/cli/': FRONT_END,
  'main/app/': FRONT_END,
};

const under = (paths) => `^(${paths.join('|')})`;
const forbid = (name, from, to) => ({ name, severity: 'error', from, to });

export default {
  forbidden: [
    ...Object.entries(LAYERS).map(([layer, allowed]) =>
      forbid(
        `layer ${layer}`,
        { path: under([layer]) },
        { dependencyTypes: ['local'], pathNot: under([layer, ...allowed]) },
      ),
    ),
    forbid('every file is in a layer', { pathNot: under(Object.keys(LAYERS)) }, {}),
    forbid('shared stands alone', { path: '^shared/' }, { pathNot: '^shared/' }),
    forbid('no Node in the renderer', { path: '^renderer/' }, { dependencyTypes: ['core'] }),
    forbid(
      'Electron only in main/app',
      { pathNot: '^main/app/' },
      { path: '(^|node_modules/)electron(/|$)' },
    ),
    forbid(
      'stages and derived data do not call queries',
      { path: '^main/engine/(stages|derived)/' },
      { path: '^main/engine/queries/' },
    ),
    forbid('no cycles', {}, { circular: true }),
    forbid('every import resolves', {}, { couldNotResolve: true }),
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    // Imports of types count too.
    tsPreCompilationDeps: true,
    enhancedResolveOptions: {
      exportsFields: ['exports'],
      conditionNames: ['import', 'require', 'node', 'svelte', 'default'],
    },
  },
};
