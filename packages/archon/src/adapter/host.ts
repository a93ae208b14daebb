// Archon's provider interface has no call for "this workflow is over" and no field for variables. What the adapter can
// do about both depends on the program that it runs in.
import { homedir } from 'node:os';
import { join } from 'node:path';
import { DATABASE_VARIABLE } from '../common/client.ts';

/**
 * `wrapped`: every workflow goes through `holdDuringWorkflows`. Without that, `command` is Archon's command line, which
 * exits with its one workflow, and `server` is its server, which does not. `other` is any program but Archon.
 */
export type Host = 'wrapped' | 'command' | 'server' | 'other';

let isWrapped = false;
let hasExported = false;

export function findHost(): Host {
  if (isWrapped) return 'wrapped';
  const [, script = '', command] = process.argv.map((word) => word.replaceAll('\\', '/'));
  if (script.endsWith('/packages/server/src/index.ts')) return 'server';
  if (!script.endsWith('/packages/cli/src/cli.ts')) return 'other';
  return command === 'serve' ? 'server' : 'command';
}

export function noteWrapped(): void {
  isWrapped = true;
}

/** The command's first worktree is that of its workflow. Later ones are those of sub-workflows. */
export function canExportVariables(): boolean {
  return findHost() === 'command' && !hasExported;
}

/** Archon starts each step with the environment that its own process has by then. */
export function exportVariables(variables: Readonly<Record<string, string>>): void {
  const { [DATABASE_VARIABLE]: _database, ...rest } = variables;
  // A private HOME must not move Archon's home.
  if (rest.HOME) process.env.ARCHON_HOME ||= join(homedir(), '.archon');
  Object.assign(process.env, rest);
  hasExported = true;
}
