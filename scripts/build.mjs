// Bundles the packages into dist/, the only code that is published.
import { chmodSync, readFileSync, rmSync } from 'node:fs';
import { resolve } from 'node:path';
import { build } from 'esbuild';
import { writeDeclarations } from './declarations.mjs';
import { writeNotices } from './notices.mjs';

const { version, exports } = JSON.parse(readFileSync('package.json', 'utf8'));
const common = { platform: 'node', target: 'node20.19', define: { COPPICE_VERSION: JSON.stringify(version) } };
const SDK = ['@temporalio/*'];

// That file says why Coppice's own packages get it in the place of node:path.
const BYTE_SAFE_PATH = resolve('packages/core/src/byte-safe-path.ts');
const byteSafePath = {
  name: 'byte-safe-path',
  setup: (bundler) =>
    bundler.onResolve({ filter: /^node:path$/ }, ({ importer }) =>
      importer.startsWith(resolve('packages')) && importer !== BYTE_SAFE_PATH ? { path: BYTE_SAFE_PATH } : undefined,
    ),
};

rmSync('dist', { recursive: true, force: true });
const { metafile } = await build({
  ...common,
  entryPoints: {
    index: 'packages/provider/src/index.ts',
    claude: 'packages/claude/src/index.ts',
    archon: 'packages/archon/src/index.ts',
    temporal: 'packages/temporal/src/index.ts',
    // Found by their names beside the library, which may have been bundled into another program's folder.
    'coppice-janitor': 'packages/provider/src/pool/janitor.ts',
    'coppice-thread': 'packages/provider/src/pool/bulk/thread.ts',
    cli: 'packages/cli/src/main.ts',
  },
  outdir: 'dist',
  format: 'esm',
  bundle: true,
  splitting: true,
  external: SDK,
  metafile: true,
  plugins: [byteSafePath],
  // The CommonJS libraries in the bundle call require() for Node's own modules, which any path finds. A program
  // that bundles Coppice as CommonJS has no import.meta.url.
  banner: {
    js: "import { createRequire as makeRequire } from 'node:module';\nconst require = makeRequire(process.execPath);",
  },
});
// Temporal runs workflows without Node's modules, so this entry shares no chunk and has no banner.
await build({
  ...common,
  entryPoints: ['packages/temporal/src/workflow.ts'],
  outfile: 'dist/temporal-workflow.js',
  platform: 'neutral',
  bundle: true,
  external: SDK,
});
await build({ ...common, entryPoints: ['packages/cli/src/bin.cts'], outfile: 'dist/bin.cjs', format: 'cjs' });
chmodSync('dist/bin.cjs', 0o755);

writeDeclarations(Object.values(exports).flatMap((entry) => entry.types ?? []));
writeNotices(Object.keys(metafile.inputs), 'dist/THIRD-PARTY-NOTICES.txt');
