// An inherited variable that names a place in the source checkout would have the run use, test or change the user's files.
import { existsSync } from 'node:fs';
import { delimiter, isAbsolute, join, relative } from 'node:path';
import { attempt, isInside, realPath } from '@coppice/core';
import type { Environment } from '@coppice/git';

export interface Places {
  source: string;
  worktree: string;
  /** Folders in the source that are not its files, such as the git directory. */
  except: readonly string[];
  /** Set while an install or a setup may still make what is missing. */
  isUnfinished: boolean;
}

export interface Redirected {
  /** The variables that now lead into the worktree. */
  changed: Environment;
  /** The paths in the source, from its top, that were not replaced, by the variable that still leads there. */
  remaining: Map<string, string[]>;
}

/** These describe the caller's session or git's own setup, or Coppice sets them. */
const LEFT_ALONE = /^(_|HOME|PWD|SHELL|TMPDIR|TMP|TEMP|(COPPICE|GIT|DIRENV|XDG|ARCHON)_.*)$/;
/** An installer writes into the environment that these name. */
const INSTALL_TARGETS = /^(VIRTUAL_ENV|CONDA_PREFIX|UV_PROJECT_ENVIRONMENT)$/;
/** Tools give the folder that they work in such names. Under any other, the checkout's top is passed on purpose. */
const WORKING_FOLDERS = /(PATH|ROOT|DIR|DIRECTORY|FOLDER|HOME|WORKSPACE|PROJECT|PREFIX|[CP]WD)$/i;

export function redirectVariables(env: Environment, places: Places): Redirected {
  const result: Redirected = { changed: {}, remaining: new Map() };
  // In a repository of the home itself, nearly every variable leads into the source, and is meant to.
  if (env.HOME && isInside(places.source, realPath(env.HOME))) return result;
  for (const [name, value] of Object.entries(env)) {
    if (LEFT_ALONE.test(name)) continue;
    // What is reached through it, such as an ignored file, need not be in the worktree.
    if (!WORKING_FOLDERS.test(name) && findInSource(value, places) === '') {
      result.remaining.set(name, ['']);
      continue;
    }
    const remaining: string[] = [];
    const parts = value.split(delimiter).flatMap((part) => redirectPart(name, part, places, remaining));
    if (parts.join(delimiter) !== value) result.changed[name] = parts.join(delimiter);
    if (remaining.length > 0 && name !== 'OLDPWD') result.remaining.set(name, remaining);
  }
  return result;
}

/** `part` is a whole value, or one entry of a list such as PATH. */
function redirectPart(name: string, part: string, places: Places, remaining: string[]): string[] {
  const isList = name.endsWith('PATH');
  const path = findInSource(part, places);
  if (path === undefined) return [redirectWithin(part, places, remaining)];
  const own = join(places.worktree, path, /[/\\]$/.test(part) ? '/' : '');
  if (existsSync(own) || (places.isUnfinished && INSTALL_TARGETS.test(name))) return [own];
  // An entry that leads nowhere does no harm in a list.
  if (!isList || existsSync(part)) remaining.push(path);
  return isList && places.isUnfinished ? [own, part] : [part];
}

/** For paths among other text, as in `--require /src/hook.js`, `-I/src/include` or `file:///src/db`. */
function redirectWithin(text: string, places: Places, remaining: string[]): string {
  const { source, worktree } = places;
  if (!text.includes(source)) return text;
  const literal = source.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
  const paths = new RegExp(`(?<=^/*|[\\s=,;'"@]|(?:^|\\s)-[A-Za-z])${literal}(?:/[^\\s,;'"?]*)?(?![^\\s,;'"?])`, 'g');
  return text.replace(paths, (found) => {
    const path = findInSource(found, places);
    if (path === undefined) return found;
    // Whatever reads the text might split the new path at a space or a quote.
    if (existsSync(join(worktree, path)) && !/[\s,;'"?]/.test(worktree)) return worktree + found.slice(source.length);
    remaining.push(path);
    return found;
  });
}

/** The path from the top of the source, also if `text` reaches it through a link. */
function findInSource(text: string, { source, worktree, except }: Places): string | undefined {
  if (!isAbsolute(text) || text.startsWith('//')) return undefined;
  // Any text may begin with a slash, and need not be a path that can be looked up.
  const path = isInside(source, text) ? text : (attempt(() => realPath(text)) ?? text);
  const isExcepted = [worktree, ...except].some((folder) => isInside(folder, path) && !isInside(folder, source));
  return isInside(source, path) && !isExcepted ? relative(source, path) : undefined;
}
