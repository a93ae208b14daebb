// At its start Archon unsets each variable that a `.env` file of its folder names. Then it sets those of `.env` in its
// home, and last those of `.archon/.env` in its folder. Where that would cost the run a variable, Archon starts in a
// folder of Coppice's, with the same files and the run's values at the end of the last, and `--cwd` names the worktree.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { readIfPresent, realPath, statIfPresent } from '@coppice/core';
import type { Worktree } from '@coppice/provider';
import { DATABASE_VARIABLE } from '../common/client.ts';
import { archonHome } from './program.ts';

export interface Launch {
  /** Where Archon starts, unless that is the worktree. */
  folder: string | undefined;
  /** Variables of the run that Archon must not see, with the caller's own values. */
  withheld: Record<string, string | undefined>;
  warnings: string[];
}

const UNSETTING = ['.env', '.env.local', '.env.development', '.env.production'];
const SETTING = join('.archon', '.env');

export function prepareLaunch(worktree: Worktree, runFolder: string | undefined): Launch {
  const { cwd, env } = worktree;
  const files = new Map([...UNSETTING, SETTING].map((name) => [name, readFile(join(cwd, name))]));
  const texts = [...files.values(), readFile(resolve(cwd, archonHome(env), '.env'))].join('\n');
  // A name in a comment counts too, which does no harm.
  const named = new Set(texts.match(/\w+/g));
  const { [DATABASE_VARIABLE]: database, PWD: _pwd, ...variables } = worktree.toJSON().env;
  const launch: Launch = { folder: undefined, withheld: {}, warnings: [] };

  if (database !== undefined) {
    launch.withheld[DATABASE_VARIABLE] = process.env[DATABASE_VARIABLE];
    launch.warnings.push(
      `The workflow does not get the run's ${DATABASE_VARIABLE}, since Archon would take that for its own database. ` +
        'Give it another name in the setting `env`.',
    );
  }
  const lines: string[] = [];
  for (const [name, value] of Object.entries(variables).filter(([name]) => named.has(name))) {
    const quote = findQuote(value);
    if (quote) lines.push(`${name}=${quote}${value}${quote}`);
    else launch.warnings.push(`The workflow may not get ${name}: a .env file names it, and none can hold its value.`);
  }
  if (lines.length === 0 || !runFolder) return launch;

  const folder = join(runFolder, 'archon');
  mkdirSync(join(folder, '.archon'), { recursive: true });
  files.set(SETTING, [files.get(SETTING), ...lines, ''].join('\n'));
  for (const [name, text] of files) writeFileSync(join(folder, name), text, { mode: 0o600 });
  return { ...launch, folder };
}

/** `.env` is also a common name for the folder of a Python environment. */
function readFile(path: string): string {
  return (statIfPresent(realPath(path))?.isFile() && readIfPresent(path)) || '';
}

/** Such a file takes all between these quotes as it is, but for a carriage return and a backslash before the last. */
function findQuote(value: string): string | undefined {
  return /\r|\\$/.test(value) ? undefined : ["'", '`'].find((quote) => !value.includes(quote));
}
