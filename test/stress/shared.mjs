import { execFileSync } from 'node:child_process';
import { appendFileSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/** Each line that a run or the user writes is a token that occurs nowhere else, such as `write-3-7.` or `user-12.`. */
const TOKEN = /(?:write-\d+|user)-\d+\./g;

/** A seeded generator (a 32-bit counter through a mixing function). `random(n)` is a whole number below n. */
export function seeded(seed) {
  let counter = Math.imul(seed, 0x2c9277b5);
  return (below) => {
    counter = (counter + 0x9e3779b9) | 0;
    const once = Math.imul(counter ^ (counter >>> 16), 0x85ebca6b);
    const twice = Math.imul(once ^ (once >>> 13), 0xc2b2ae35);
    return ((twice ^ (twice >>> 16)) >>> 0) % below;
  };
}

/** One append is one write, so the journal's lines are in the order in which things happened. */
export function note(journal, event) {
  appendFileSync(journal, `${JSON.stringify(event)}\n`);
}

export function git(cwd, args, input) {
  return execFileSync('git', args, { cwd, input, encoding: 'latin1', stdio: 'pipe', maxBuffer: 1 << 30 }).trimEnd();
}

/** Undefined if git fails. */
export function tryGit(cwd, args) {
  try {
    return git(cwd, args);
  } catch {
    return undefined;
  }
}

export function tokensOf(texts) {
  return [...new Set(texts.flatMap((text) => text?.match(TOKEN) ?? []))].sort();
}

export function isRunToken(text) {
  return text.includes('write-');
}

/** Those in the files of a checkout, less the ignored ones. */
export function tokensInFolder(folder) {
  const files = listFiles(folder).filter((file) => !file.endsWith('.log'));
  return tokensOf(files.map(read));
}

export function tokensInCommit(repo, commit) {
  return tokensOf(grep(repo, ['-h', commit]));
}

/** Every line of every file, in a commit or with `--cached` in the index. */
export function grep(repo, args) {
  return git(repo, ['grep', '-e', '', ...args, '--']).split('\n');
}

export function listFiles(folder) {
  return (unlessMissing(() => readdirSync(folder, { withFileTypes: true })) ?? [])
    .filter(({ name }) => name !== '.git')
    .flatMap((entry) => (entry.isDirectory() ? listFiles(join(folder, entry.name)) : [join(folder, entry.name)]));
}

export function read(file) {
  return unlessMissing(() => readFileSync(file, 'latin1'));
}

function unlessMissing(step) {
  try {
    return step();
  } catch (error) {
    if (error.code !== 'ENOENT') throw error;
    return null;
  }
}
