// A package manager may copy a local package where it could have linked it. Then that package's files decide what the
// install makes, as its manifests do. The lock file says which packages these are.
import { readFileSync } from 'node:fs';
import { join, posix, relative } from 'node:path';
import { UNREADABLE } from '@coppice/capture';
import { attempt, fsPath, ignoreCodes, realPath } from '@coppice/core';

/** npm notes a linked folder without `file:`. */
const NPM = /"resolved": *"file:([^"\n]*)"/g;

/** Each finds paths that start in the lock file's folder. */
const COPIED = new Map([
  ['package-lock.json', NPM],
  ['npm-shrinkwrap.json', NPM],
  ['pnpm-lock.yaml', /(?:\{directory: ['"]?|tarball: ['"]?file:)(.*?)['"]?(?:, type: directory)?\}/g],
  // Yarn 2 keeps a hash of the package in its lock file, and its paths have a `::locator`. Yarn 1 also takes a bare `./a`.
  ['yarn.lock', /@(?:file:|(?=\.\.?\/))([^":\n]*?)(?:"|, |:\r?$)/gm],
  ['bun.lock', /\["[^"\n]+?@(?:file:|(?=[^":\n]*\.(?:tgz|gz|tar)"))([^"\n]*)"/g],
]);

/** Input patterns for the folders and archives that the lock files among `inputs` name. */
export function listCopiedPackages(top: string, inputs: readonly string[], command: string): string[] {
  const asWords = (text: string): string => ` ${text} `.replace(/\/?[\s"'=;&|()]+(\.\/)?/g, ' ');
  const paths = inputs.flatMap((lock) => {
    const [folder, pattern] = [posix.dirname(lock), COPIED.get(posix.basename(lock))];
    // An example's own lock file often names the whole project, which this install does not copy.
    if (!pattern || (folder !== '.' && !asWords(command).includes(asWords(folder)))) return [];
    const text = ignoreCodes([...UNREADABLE, 'EISDIR'], () => readFileSync(fsPath(join(top, lock)), 'utf8')) ?? '';
    return Array.from(text.matchAll(pattern), ([, path = '']) => posix.join(folder, path).replace(/\/$/, ''));
  });
  // Git lists no file behind a link.
  const follow = (path: string): string =>
    path.startsWith('../') ? path : (attempt(() => relative(realPath(top), realPath(join(top, path)))) ?? path) || '.';
  // A folder above the worktree holds other runs' files.
  return [...new Set(paths.map(follow))].filter((path) => posix.basename(path) !== '..').map(toPattern);
}

function toPattern(path: string): string {
  const plain = path.replace(/[*?[\\]/g, '\\$&');
  if (path === '.') return '/*';
  return path.startsWith('../') ? plain : `/${plain}`;
}
