import { svelte } from '@sveltejs/vite-plugin-svelte';
import { defineConfig } from 'electron-vite';
import { resolve } from 'node:path';
import { build, type Plugin } from 'vite';

const fromRoot = (path: string): string => resolve(import.meta.dirname, path);

const NATIVE_MODULES = ['better-sqlite3', '@napi-rs/lzma'];

/** Each bundle gets the notices of the libraries that are in it. */
const license = { fileName: 'LICENSES.md' };

const sveltePlugin = (): Plugin[] => svelte({ configFile: fromRoot('svelte.config.js') });

/** Builds the script and styles that an exported web page has inside it. */
function reportPage(): Plugin {
  const inlinable: Plugin = {
    name: 'inlinable',
    generateBundle: {
      order: 'post',
      handler(_options, files) {
        const [script, notices] = [files['report.js'], files[license.fileName]];
        if (script.type !== 'chunk' || notices.type !== 'asset') return this.error('The page is incomplete.');
        // Each exported page is a copy of these libraries, so it carries their notices.
        script.code += `\n${String(notices.source).replace(/^/gm, '// ')}\n`;
        // These would end an inline script early, or keep it from ending.
        script.code = script.code.replace(/<(?=!--|\/?script)/gi, '\\x3C');
      },
    },
  };
  return {
    name: 'report-page',
    async closeBundle() {
      await build({
        configFile: false,
        logLevel: 'warn',
        plugins: [sveltePlugin(), inlinable],
        build: {
          outDir: fromRoot('out/report'),
          license,
          target: 'es2024',
          cssTarget: ['chrome123', 'firefox120', 'safari17.5'],
          lib: {
            entry: fromRoot('renderer/report/main.ts'),
            formats: ['iife'],
            name: 'report',
            fileName: () => 'report.js',
            cssFileName: 'report',
          },
        },
      });
    },
  };
}

/** Tells Node that out/main is not in the ES modules of the project around it. */
const commonJsFolder: Plugin = {
  name: 'commonjs-folder',
  generateBundle() {
    this.emitFile({ type: 'asset', fileName: 'package.json', source: '{ "type": "commonjs" }\n' });
  },
};

/** Commander spawns only for commands that are programs of their own. Loading that module would slow ours. */
const commanderWithoutSpawning: Plugin = {
  name: 'commander-without-spawning',
  transform: {
    filter: { id: /commander.lib.command\.js$/ },
    handler: (code) => code.replace(/^import childProcess .*$/m, ''),
  },
};

/** Chunks export through getters, which hot loops would call at each use. No module assigns to an export again. */
const exportsAsValues: Plugin = {
  name: 'exports-as-values',
  // A module that is initialised on demand does assign later.
  renderChunk: (code) =>
    code.includes('__esm')
      ? null
      : code.replace(
          /Object\.defineProperty\(exports, (['"][\w$]+['"]), \{\s*enumerable: true,\s*get: function ?\(\) \{\s*return ([\w$]+);\s*\}\s*\}\);/g,
          'Object.defineProperty(exports, $1, { enumerable: true, value: $2 });',
        ),
};

export default defineConfig({
  main: {
    plugins: [commonJsFolder, commanderWithoutSpawning, exportsAsValues],
    build: {
      externalizeDeps: false,
      license,
      rolldownOptions: {
        external: NATIVE_MODULES,
        input: {
          app: fromRoot('main/app/app.ts'),
          'ingest-process': fromRoot('main/app/processes/ingest-process.ts'),
          'library-process': fromRoot('main/app/processes/library-process.ts'),
          'query-process': fromRoot('main/app/processes/query-process.ts'),
          'task-process': fromRoot('main/app/processes/task-process.ts'),
          worker: fromRoot('main/engine/worker.ts'),
          cli: fromRoot('main/cli/main.ts'),
        },
        output: {
          // It starts sooner: `require` is the lighter loader, and leaves the lazy parts of Node's modules unloaded.
          format: 'cjs',
          // Every command reads and checksums its code. Names stay, for stack traces.
          minify: { mangle: false, compress: false },
          dynamicImportInCjs: false,
          entryFileNames: '[name].js',
          // Chunks sit beside the entries, so `import.meta.dirname` is out/main in all of them.
          chunkFileNames: '[name]-[hash].js',
        },
      },
    },
  },
  preload: {
    build: {
      externalizeDeps: false,
      rolldownOptions: {
        input: { preload: fromRoot('main/app/preload.ts') },
        // A sandboxed preload cannot be an ES module.
        output: { format: 'cjs', entryFileNames: '[name].cjs' },
      },
    },
  },
  renderer: {
    root: fromRoot('renderer'),
    plugins: [sveltePlugin(), reportPage()],
    build: {
      minify: true,
      license,
      cssCodeSplit: false,
      chunkSizeWarningLimit: 1000,
      rolldownOptions: { input: fromRoot('renderer/index.html') },
    },
  },
});
