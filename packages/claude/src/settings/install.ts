import { dirname } from 'node:path';
import {
  attempt,
  hasCode,
  invalidArgument,
  removeFile,
  removeIfEmpty,
  statIfPresent,
  withCoppiceErrors,
} from '@coppice/core';
import { createContext, openSource, readTracking, type Source } from '@coppice/provider/adapter';
import { listEntries, withHooks, withoutHooks } from './entries.ts';
import { parseSettings, readSettingsFile, writeSettingsFile } from './file.ts';
import { addIgnoreFile, removeIgnoreFile } from './ignore.ts';
import { findProjectFolder, LOCAL_NAME, localFile, userFile } from './places.ts';
import { checkOtherHooks } from './rivals.ts';

export interface HooksOptions {
  /** A folder of the project. Default: the current one. */
  repo?: string | undefined;
  /** Change the user's settings, which hold for all projects. */
  user?: boolean | undefined;
}

export interface HooksChanged {
  /** The settings file. */
  path: string;
  scope: 'project' | 'user';
  /** False if it was already as it should be. */
  changed: boolean;
  warnings: string[];
}

interface Place extends Pick<HooksChanged, 'path' | 'scope'> {
  /** How git treats the file. Undefined for the user's, and for one behind a link, where git does not look. */
  tracking?: 'tracked' | 'ignored' | 'untracked' | undefined;
}

/** Adds Coppice's hooks to Claude Code's settings, or brings them up to date. All else in the file stays. */
export function install(options: HooksOptions = {}): Promise<HooksChanged> {
  return withCoppiceErrors(async () => {
    checkOptions(options);
    const source = options.user ? await findSource(options) : await openSource(createContext({}), options.repo);
    const { path, scope, tracking } = options.user || !source ? userPlace() : await projectPlace(source);
    const file = readSettingsFile(path);
    const warnings = checkOtherHooks(source);
    const text = withHooks(file.text);
    const changed = text !== file.text;
    if (changed) writeSettingsFile({ ...file, text });
    if (tracking === 'tracked')
      warnings.push(`Git tracks ${path}, and the hooks name paths of this machine. Do not commit them, or use --user.`);
    if (tracking === 'untracked' && !addIgnoreFile(path))
      warnings.push(
        `Git does not ignore ${path}, so runs take it for your work. Add ${LOCAL_NAME} to the .gitignore beside it.`,
      );
    return { path, scope, changed, warnings };
  });
}

/** Takes the hooks out of the project's settings. If those have none, or with `user`, it takes them out of the user's. */
export function uninstall(options: HooksOptions = {}): Promise<HooksChanged> {
  return withCoppiceErrors(async () => {
    checkOptions(options);
    const source = options.user ? undefined : await findSource(options);
    const inProject = source && findProjectFolder(source) ? removeHooks(await projectPlace(source)) : undefined;
    if (inProject && !hasOwnHooks(userFile())) return inProject;
    if (!inProject?.changed) return removeHooks(userPlace());
    return {
      ...inProject,
      warnings: [`${userFile()} has the hooks too. \`coppice claude uninstall --user\` takes them out.`],
    };
  });
}

function removeHooks({ path, scope, tracking }: Place): HooksChanged {
  const file = readSettingsFile(path);
  const text = withoutHooks(file.text);
  const changed = text !== file.text;
  const isNeedless = text.trim() === '{}' && tracking !== 'tracked' && statIfPresent(path)?.isFile();
  if (changed && isNeedless) removeFile(path);
  else if (changed) writeSettingsFile({ ...file, text });
  if (scope === 'project') removeIgnoreFile(path);
  if (changed && isNeedless) removeIfEmpty(dirname(path));
  return { path, scope, changed, warnings: [] };
}

/** Claude Code runs no hook from a file that it cannot read. */
function hasOwnHooks(path: string): boolean {
  const file = attempt(() => readSettingsFile(path));
  return file !== undefined && listEntries(parseSettings(file.text)).some(({ isOwn }) => isOwn);
}

function userPlace(): Place {
  return { path: userFile(), scope: 'user' };
}

async function projectPlace(source: Source): Promise<Place> {
  const folder = findProjectFolder(source);
  if (!folder)
    throw invalidArgument('A bare repository has no local settings.', 'Run this in a checkout, or give --user.');
  const path = localFile(folder);
  const isLinked = statIfPresent(dirname(path))?.isSymbolicLink();
  return {
    path,
    scope: 'project',
    tracking: isLinked ? undefined : await readTracking(source, folder, `.claude/${LOCAL_NAME}`),
  };
}

/** Undefined outside a repository. A folder that was named must be in one, or a typing mistake would change the user's settings. */
function findSource({ repo, user }: HooksOptions): Promise<Source | undefined> {
  return openSource(createContext({}), repo).catch((error: unknown) => {
    if (hasCode(error, 'NOT_A_REPOSITORY') && (user || repo === undefined)) return undefined;
    throw error;
  });
}

function checkOptions(options: unknown): void {
  const isObject = typeof options === 'object' && options !== null;
  if (isObject && Object.keys(options).every((name) => name === 'repo' || name === 'user')) return;
  throw invalidArgument('The options must be an object with at most repo and user.', "For example: { repo: '.' }.");
}
