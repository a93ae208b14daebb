import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { posix } from 'node:path';
import { run } from './toolchain.mjs';

const TYPES = 'dist/types';
/** A client that only starts workflows has no worker's SDK, and must still compile. */
const OPTIONAL_IMPORT = /^import .* from ['"]@temporalio\//gm;

/** Publishes the declarations that `entries` reach, with imports of the private packages made relative. */
export function writeDeclarations(entries) {
  const emitted = mkdtempSync('dist/emitted-');
  const flags = ['--noEmit', 'false', '--noCheck', '--declaration', '--emitDeclarationOnly', '--stripInternal'];
  run([process.execPath, 'node_modules/typescript/bin/tsc', ...flags, '--rootDir', 'packages', '--outDir', emitted]);

  const modules = new Set(entries.map((entry) => posix.relative(TYPES, entry).replace(/\.d\.ts$/, '')));
  for (const module of modules) {
    const folder = posix.dirname(module);
    const text = bypassIndexes(readFileSync(`${emitted}/${module}.d.ts`, 'utf8'), emitted).replace(
      /(?<=from |import\()(['"])((?:@coppice\/|\.\.?\/)[^'"]+)\1/g,
      (_match, _quote, specifier) => {
        const target = resolveModule(folder, specifier);
        modules.add(target);
        return `'./${posix.relative(folder, target)}.js'`;
      },
    );
    mkdirSync(`${TYPES}/${folder}`, { recursive: true });
    writeFileSync(`${TYPES}/${module}.d.ts`, text.replace(OPTIONAL_IMPORT, '// @ts-ignore: an optional peer\n$&'));
  }
  rmSync(emitted, { recursive: true });
}

/** Takes each name from the module that declares it. A package's index would bring in its private types too. */
function bypassIndexes(text, emitted) {
  return text.replace(/^(.*)\{([^}]*)\} from ['"]@coppice\/(\w+)['"];$/gm, (statement, start, names, name) => {
    // That index is the published one.
    if (name === 'provider') return statement;
    const index = readFileSync(`${emitted}/${name}/src/index.d.ts`, 'utf8');
    const statements = names.match(/[^,\s][^,]*/g).map((entry) => {
      const listed = new RegExp(`\\b${entry.trim().split(' ').at(-1)}\\b.*\\} from ['"]\\./(.*)\\.ts['"]`).exec(index);
      // An index passes on its package's public types without naming each.
      return `${start}{ ${entry.trim()} } from '@coppice/${name}/${listed?.[1] ?? 'types'}';`;
    });
    return statements.join('\n');
  });
}

function resolveModule(folder, specifier) {
  if (specifier.startsWith('.')) return posix.join(folder, specifier).replace(/\.ts$/, '');
  const [, name, ...rest] = specifier.split('/');
  return `${name}/src/${rest.join('/') || 'index'}`;
}
