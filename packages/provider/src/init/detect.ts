// Works out what a checkout needs. It reads files and runs none of the project's programs.
import { existsSync, statSync } from 'node:fs';
import { join, posix } from 'node:path';
import {
  attempt,
  fsPath,
  listFolder,
  listNames,
  parentOf,
  printable,
  readIfPresent,
  realPath,
  statIfPresent,
} from '@coppice/core';
import { type Git, listFiles, listIgnoredPaths, listIndexPaths } from '@coppice/git';
import { detectNode } from './node.ts';
import { detectBundler, detectCargo, detectGo } from './others.ts';
import { ASIDE, type Detector, type Folder, type Project, readManifest } from './project.ts';
import { detectPython } from './python.ts';
import { findOutsidePaths, isManifest, siblingOf } from './siblings.ts';

export interface Detected {
  projects: Project[];
  /** Ignored files of variables, and of a registry's address and token. */
  envFiles: string[];
  /** The dependencies in sibling folders, by their paths from the top. */
  outside: string[];
  /** Whether the Makefile has a target `test`. */
  hasMakeTest: boolean;
  warnings: string[];
}

/** Each with the files that make a subfolder a project of its own, and no member of a workspace above it. */
const DETECTORS: [Detector, RegExp][] = [
  [detectNode, /^(package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|yarn\.lock|bun\.lockb?)$/],
  [detectPython, /^(uv|poetry)\.lock$/],
  [detectCargo, /^Cargo\.lock$/],
  [detectGo, /^go\.work$/],
  [detectBundler, /^Gemfile\.lock$/],
];
const DEEPEST_PROJECT = 2;
const OUTPUTS = ['node_modules/', 'target/', '.venv/', 'venv/', 'env/', 'vendor/bundle/'];

export const ENV_FILE: RegExp = /^(\.env(\..+)?|\.envrc|\.dev\.vars|\.npmrc)$/;

export async function detect(git: Git): Promise<Detected> {
  const top = git.cwd;
  const warnings: string[] = [];
  const listed = [...(await listIndexPaths(git)), ...(await listFiles(git, { untracked: true })).untracked];
  // The index also lists what was deleted and not yet committed.
  const isFile = (path: string): boolean => attempt(() => statSync(fsPath(join(top, path))).isFile()) ?? false;
  const files = listed.filter((path) => !/(^|\/)node_modules\//.test(path) && isFile(path));
  const manifests = files.filter((path) => isManifest(path) && !ASIDE.test(parentOf(path)));
  const others = files.filter((path) => /(^|\/)setup\.py$/.test(path) && !ASIDE.test(parentOf(path)));
  const folders = [...new Set(['', ...[...manifests, ...others].map(parentOf).sort()])];
  const variables = [...new Set([...folders, ...files.flatMap((path) => /^[^/]+(?=\/)/.exec(path) ?? [])])]
    .flatMap((folder) =>
      listFolder(join(top, folder)).flatMap((name) => (ENV_FILE.test(name) ? posix.join(folder, name) : [])),
    )
    // `.env` is also a common name for a virtualenv.
    .filter(isFile);
  const shallow = folders.filter((folder) => folder.split('/').length <= DEEPEST_PROJECT);
  const outputs = shallow.flatMap((folder) => OUTPUTS.map((name) => posix.join(folder, name)));
  const ignored = await findIgnored(git, [...variables, ...outputs]);

  const projects: Project[] = [];
  for (const [detector, ownLock] of DETECTORS) {
    const found: Project[] = [];
    for (const path of shallow) {
      const folder = openFolder(top, path, files, ignored, warnings);
      const isMember = found.some((other) => other.folder === '.' || path.startsWith(`${other.folder}/`));
      const recipe = isMember && ![...folder.files].some((name) => ownLock.test(name)) ? undefined : detector(folder);
      if (!recipe) continue;
      found.push({ ...recipe, folder: path || '.' });
      const output = recipe.output && posix.join(path, `${recipe.output}/`);
      if (output && !ignored.has(output))
        warnings.push(
          `Git does not ignore ${printable(output)}. Add it to .gitignore, or it counts as uncommitted work.`,
        );
    }
    projects.push(...found);
  }
  const outside = manifests.flatMap((path) => findOutsidePaths(path, readManifest(top, path, warnings)));
  return {
    projects,
    envFiles: variables.filter((path) => ignored.has(path)),
    outside: chooseLinkable(top, [...new Set(outside)].sort(), warnings),
    hasMakeTest: /^test\s*:(?!=)/m.test(readManifest(top, 'Makefile', warnings)),
    warnings: [...new Set(warnings)],
  };
}

/** Git refuses a path below a link, so a folder that is one is asked for by its own name. */
async function findIgnored(git: Git, paths: readonly string[]): Promise<Set<string>> {
  const isLink = (path: string): boolean =>
    path !== '' && statIfPresent(join(git.cwd, path))?.isSymbolicLink() === true;
  const askable = paths.filter((path) => !isLink(parentOf(path.replace(/\/$/, ''))));
  const names = new Map(
    askable.map((path) => [isLink(path.replace(/\/$/, '')) ? path.replace(/\/$/, '') : path, path]),
  );
  return new Set((await listIgnoredPaths(git, [...names.keys()])).map((name) => names.get(name) ?? name));
}

function openFolder(top: string, folder: string, all: string[], ignored: Set<string>, warnings: string[]): Folder {
  const prefix = folder && `${folder}/`;
  const files = new Set(all.filter((path) => path.startsWith(prefix)).map((path) => path.slice(prefix.length)));
  return {
    files,
    read: (path) => (files.has(path) ? readManifest(top, prefix + path, warnings) : ''),
    contains: (path, text) => readIfPresent(join(top, prefix, path))?.includes(text) ?? false,
    isOnDisk: (path) => existsSync(join(top, prefix, path)),
    isIgnored: (path) => ignored.has(prefix + path),
    warn: (text) => warnings.push(printable(prefix) + text),
  };
}

function chooseLinkable(top: string, paths: string[], warnings: string[]): string[] {
  const far = paths.filter((path) => !siblingOf(path));
  if (far.length > 0) {
    warnings.push(
      `Only a folder right beside the checkout can be linked, so these dependencies will not resolve in a worktree: ${listNames(far)}. ` +
        'Move each beside the checkout, or name it by its full path.',
    );
  }
  return paths.filter((path) => siblingOf(path) && realPath(join(top, siblingOf(path) ?? '')) !== top);
}
