// Usage: node scripts/test.mjs [PACKAGE...] [TURBO FLAG...]. Checks these packages, or everything.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { ensureInstalled, root, runWithPnpm } from './toolchain.mjs';

const args = process.argv.slice(2);
const flags = args.filter((arg) => arg.startsWith('-'));
const filters = args.filter((arg) => !flags.includes(arg)).map((name) => `--filter=@coppice/${name}`);

ensureInstalled();
process.env.TEST_MACHINE = describeMachine();
const tasks = ['lint', 'typecheck', 'test', 'test:product'];
runWithPnpm([
  'turbo',
  'run',
  ...tasks,
  '--continue=dependencies-successful',
  '--log-prefix=none',
  ...filters,
  ...flags,
]);

/** Goes into turbo's cache key, so that tests run again with another Node, git, user or set of optional programs. */
function describeMachine() {
  const gits = ['git', process.env.TEST_NEWER_GIT]
    .filter(Boolean)
    .map((git) => `${spawnSync(git, ['version']).stdout}`);
  const programs = readFileSync(join(root, '.ci/programs'), 'utf8').match(/^[^#\s]+/gm);
  programs.push('temporal');
  const folders = process.env.PATH.split(delimiter);
  const present = programs.filter((program) => folders.some((folder) => existsSync(join(folder, program))));
  return JSON.stringify([process.platform, process.version, process.getuid?.(), gits, present]);
}
