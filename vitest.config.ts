import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

const built = (file: string): string => fileURLToPath(new URL(`dist/${file}`, import.meta.url));

export default defineConfig(({ mode }) => ({
  // Node 20 has no `await using`.
  oxc: { target: 'node20' },
  // Inside a package, the published names would not resolve by themselves.
  resolve: {
    alias: { 'coppice/archon': built('archon.js'), 'coppice/claude': built('claude.js'), coppice: built('index.js') },
  },
  test: {
    include: mode === 'long' ? ['test/**/*.long.ts'] : ['test/**/*.test.ts', 'packages/*/test/**/*.test.ts'],
    setupFiles: ['fixtures/setup.ts'],
    tags: [{ name: 'disk', description: 'Depends on a real file system, so its test home is never in memory.' }],
    // Tests wait on git and other processes, so every core can take a worker.
    maxWorkers: '100%',
    isolate: false,
    // The cost of starting a process grows with the worker's memory, and this frees buffers sooner.
    execArgv: ['--max-semi-space-size=1'],
    slowTestThreshold: 20_000,
    // These only end a hang. No test is about speed.
    testTimeout: mode === 'thorough' ? 3_600_000 : 300_000,
    hookTimeout: 300_000,
    expect: { poll: { timeout: 120_000, interval: 20 } },
    server: { deps: { external: [/\/dist\//] } },
  },
}));
