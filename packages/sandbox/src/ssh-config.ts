// In a user namespace, root's files seem to belong to nobody, and ssh refuses to start if its system config includes such
// a file, as it does on Fedora and Arch. So the sandbox shows the user's own copies of the included files.
import { writeFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { ignoreCodes, listFolder, readIfPresent } from '@coppice/core';
import { isPrivileged } from './availability.ts';
import { findExisting, type Mount } from './mounts.ts';

const SSH_FOLDER = '/etc/ssh';

/** Writes the copies into `folder`. */
export function coverSshIncludes(folder: string): Mount[] {
  if (isPrivileged()) return [];
  const included = new Set(listIncludes(readConfig(join(SSH_FOLDER, 'ssh_config'))));
  const mounts: Mount[] = [];
  for (const target of included) {
    const text = readConfig(target);
    if (text === undefined) continue;
    for (const inner of listIncludes(text)) included.add(inner);
    const source = join(folder, `ssh-${mounts.length}.conf`);
    writeFileSync(source, text, { mode: 0o600 });
    mounts.push({ source, target, writable: false });
  }
  return mounts;
}

function listIncludes(text = ''): string[] {
  const patterns = [...text.matchAll(/^[ \t]*include[ \t=]+(.*)$/gim)].flatMap(
    ([, words = '']) => words.match(/[^\s"]+/g) ?? [],
  );
  return findExisting(patterns.flatMap((pattern) => expand(resolve(SSH_FOLDER, pattern))));
}

/** Takes a `*` in the file's name, as in `ssh_config.d/*.conf`. */
function expand(pattern: string): string[] {
  const [start = '', ...rest] = basename(pattern).split('*');
  if (rest.length === 0) return [pattern];
  return (ignoreCodes(['EACCES'], () => listFolder(dirname(pattern))) ?? [])
    .filter((name) => name.startsWith(start) && name.endsWith(rest.at(-1) ?? ''))
    .map((name) => join(dirname(pattern), name));
}

function readConfig(file: string): string | undefined {
  return ignoreCodes(['EACCES', 'EISDIR'], () => readIfPresent(file));
}
