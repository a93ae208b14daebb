import { execFile, execFileSync } from 'node:child_process';
import { appendFileSync, lstatSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';

export const git = (cwd, ...args) => promisify(execFile)('git', args, { cwd, maxBuffer: 1 << 28 });

export async function generateRepository(path, files) {
  mkdirSync(path, { recursive: true });
  await git(path, 'init', '--quiet', '--initial-branch=main');
  // In a process of its own: what it leaves in memory would slow each later fork of this one.
  execFileSync(process.execPath, [fileURLToPath(new URL('generate.mjs', import.meta.url)), String(files)], {
    cwd: path,
  });
  await git(path, 'reset', '--quiet', '--hard');
  return makeDirty(path);
}

/** The benchmark works on a clone, and leaves the repository that it was given alone. */
export async function cloneRepository(path, original) {
  await git('.', 'clone', '--quiet', '--', original, path);
  return makeDirty(path);
}

/** Edits 10 tracked files and adds 5 untracked ones. */
async function makeDirty(path) {
  const tracked = (await git(path, 'ls-files', '-z')).stdout.split('\0').slice(0, -1);
  const plain = tracked.filter((file) => !/(^|\/)\./.test(file) && lstatSync(join(path, file)).isFile());
  const edited = Array.from({ length: 10 }, (_, at) => plain[Math.floor((at * plain.length) / 10)]);
  // As in a checkout that is in use, the index is newer than the files.
  await sleep(1100);
  await git(path, 'status');
  for (const file of edited) appendFileSync(join(path, file), '\n// uncommitted\n');
  for (let at = 0; at < 5; at++) writeFileSync(join(path, `untracked-${at}.txt`), `note ${at}\n`);
  // Only some are kept: what this process holds in memory slows each of its forks.
  const step = Math.ceil(plain.length / 1000);
  const clean = plain.filter((file, at) => at % step === 0 && !edited.includes(file));
  return structuredClone({ path, files: tracked.length, edited: edited[0], clean });
}
