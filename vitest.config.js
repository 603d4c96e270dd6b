import {availableParallelism} from 'node:os';
import {fileURLToPath} from 'node:url';
import {defineConfig} from 'vitest/config';
import {writeLists} from './scripts/build/lists.mjs';

await writeLists();

const entries = fileURLToPath(new URL('src/entries/', import.meta.url));

/** The tests that `npm test` leaves to commands of their own. */
const SUITES = {
  firefox: 'test/firefox/*.firefox.ts',
  builds: 'test/builds/*.build.ts',
  formats: 'test/formats/*.slow.ts',
  keras: 'test/keras/*.slow.ts',
};

export default defineConfig(({mode}) => ({
  cacheDir: '.cache/vite',
  resolve: {
    // `tenonjs/backend/cpu/kernels` is `src/entries/backend-cpu-kernels.ts`.
    alias: [
      {
        find: /^tenonjs(?:\/([a-z/-]+))?$/,
        replacement: '$1',
        customResolver: (path) => `${entries}${path.replaceAll('/', '-') || 'index'}.ts`,
      },
    ],
  },
  test: {
    include: [SUITES[mode] ?? 'test/**/*.test.ts'],
    setupFiles: ['src/entries/node-platform.ts', 'test/support/event-loop.ts'],
    maxWorkers: Math.min(availableParallelism(), 8),
    testTimeout: mode === 'keras' ? 600_000 : 120_000,
    hookTimeout: 120_000,
  },
}));
