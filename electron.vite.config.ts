import { svelte } from '@sveltejs/vite-plugin-svelte';
import { defineConfig } from 'electron-vite';
import { resolve } from 'node:path';

const fromRoot = (path: string): string => resolve(import.meta.dirname, path);

const NATIVE_MODULES = ['better-sqlite3', '@napi-rs/lzma'];

export default defineConfig({
  main: {
    build: {
      externalizeDeps: false,
      rolldownOptions: {
        external: NATIVE_MODULES,
        input: {
          app: fromRoot('main/app/app.ts'),
          'ingest-process': fromRoot('main/app/processes/ingest-process.ts'),
          'query-process': fromRoot('main/app/processes/query-process.ts'),
          cli: fromRoot('main/cli/main.ts'),
        },
        // Chunks sit beside the entries, so `import.meta.dirname` is out/main in all of them.
        output: { chunkFileNames: '[name]-[hash].js' },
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
    plugins: [svelte({ configFile: fromRoot('svelte.config.js') })],
    // The page is read from disk, so there is nothing to gain by splitting it.
    build: {
      minify: true,
      chunkSizeWarningLimit: 1000,
      rolldownOptions: { input: fromRoot('renderer/index.html') },
    },
  },
});
