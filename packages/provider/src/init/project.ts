import { join } from 'node:path';
import { hasCode, ignoreCodes, messageOf, shellWord } from '@coppice/core';
import { type DetectedProject, readTextFile } from '@coppice/store';

/** What one package manager needs in one folder. Its paths and commands start in that folder. */
export interface Recipe {
  tool: string;
  install: string[];
  /** Gitignore patterns. One that starts with a slash is a path, which may climb out of the folder. */
  inputs: string[];
  /** What must run in each worktree, since it reads the sources. */
  setup?: string[];
  check: string | undefined;
  /** The folder that the install fills, which git must ignore. */
  output?: string;
  /** A folder of build output, which an ending would otherwise keep in the trash. */
  cache?: string;
  /** A virtualenv, whose programs the run is to find. */
  virtualenv?: string;
  /** Where Bundler is to put its gems. */
  bundlePath?: string;
}

export type Project = Recipe & DetectedProject;

/** A folder of the checkout, as a detector sees it. */
export interface Folder {
  /** The paths below it that a run would get: tracked, or untracked and not ignored. */
  files: ReadonlySet<string>;
  /** Empty if there is no such file. */
  read(path: string): string;
  /** For a lock file, which may be too large for `read`. */
  contains(path: string, text: string): boolean;
  isOnDisk(path: string): boolean;
  isIgnored(path: string): boolean;
  warn(text: string): void;
}

export type Detector = (folder: Folder) => Recipe | undefined;

/** What is in these folders is not needed to run the project's own tests. */
export const ASIDE: RegExp =
  /(^|\/)(\.[^/]+|node_modules|vendor|third[-_]party|(__)?(tests?|fixtures?)(__)?|testdata|examples?|samples?|demos?|playgrounds?|templates?|docs?|bench(marks?)?)(\/|$)/;

/** A manifest that cannot be read counts as empty, with a warning. */
export function readManifest(top: string, path: string, warnings: string[]): string {
  try {
    return ignoreCodes(['EACCES'], () => readTextFile(join(top, path))) ?? '';
  } catch (error) {
    if (!hasCode(error, 'INVALID_CONFIG')) throw error;
    warnings.push(`${messageOf(error)} It was not read.`);
    return '';
  }
}

export function withoutComments(text: string): string {
  return text.replace(/(^|\s)(#|\/\/ ).*/g, '');
}

export function inFolder(folder: string, command: string): string {
  return folder === '.' ? command : `cd ${shellWord(folder.startsWith('-') ? `./${folder}` : folder)} && ${command}`;
}

/** Patterns for the sources of a native extension, which installing its package compiles. */
export function listCompiledSources({ files }: Folder): string[] {
  const endings = [...files].flatMap((path) => /\.(c|cc|cpp|h|hpp|pyx|pxd|rs)$/.exec(path)?.[0] ?? []);
  return [...new Set(endings)].sort().map((ending) => `*${ending}`);
}
