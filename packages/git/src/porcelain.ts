// simple-git's parsers, for output where neither the exit status nor speed matters. It is loaded on first use.
import type { SimpleGit } from 'simple-git';
import type { Git } from './run.ts';

export interface DiffTotals {
  files: number;
  insertions: number;
  deletions: number;
}

const CONFIG_VARIABLES = ['GIT_CONFIG_GLOBAL', 'GIT_CONFIG_SYSTEM', 'GIT_CONFIG_NOSYSTEM'];
const PASSED_VARIABLES = ['PATH', 'HOME', 'XDG_CONFIG_HOME', 'USERPROFILE', 'SystemRoot', ...CONFIG_VARIABLES];

/** Takes object ids. */
export async function summarizeDiff(git: Git, from: string, to: string): Promise<DiffTotals> {
  const client = await openSimpleGit(git);
  const flags = [
    '--numstat',
    '--no-renames',
    '--no-color',
    '--no-relative',
    '--no-textconv',
    '--ignore-submodules=none',
  ];
  const { changed, insertions, deletions } = await client.diffSummary([...flags, from, to, '--']);
  return { files: changed, insertions, deletions };
}

async function openSimpleGit(git: Git): Promise<SimpleGit> {
  const { simpleGit } = await import('simple-git');
  const env = Object.fromEntries(Object.entries(git.env).filter(([name]) => PASSED_VARIABLES.includes(name)));
  return simpleGit({ baseDir: git.cwd, allowEnvironment: CONFIG_VARIABLES }).env(env);
}
