// A run in a clone without settings says once what it lacks. Until then each create looks, so this starts no process
// and tries only the usual folders.
import { existsSync, writeFileSync } from 'node:fs';
import { join, posix, sep } from 'node:path';
import { attemptOrLog, ignoreCodes, isPresent, listFolder, listNames } from '@coppice/core';
import type { CreateRequest, Run } from '@coppice/store';
import { ENV_FILE } from './detect.ts';
import { listVersions, parsePackage } from './node-packages.ts';
import { readManifest } from './project.ts';
import { findOutsidePaths, isManifest } from './siblings.ts';

const USUAL_FOLDERS = /^(api|app|backend|client|frontend|server|ui|web)$/;
const USUAL_PARENTS = /^(apps|crates|libs|packages|services)$/;
const MOST_FOLDERS = 40;
const INSTALLED = /^(node_modules|\.venv|venv|\.pnp\.cjs)$/;

export function hintAtInit({ source, config, trustedTop }: CreateRequest, run: Run): void {
  const { clone, record } = run;
  const { top } = source;
  const mark = join(clone.store, 'hinted-at-init');
  const isSetUp = [config.install.run, config.setup, config.copyFiles, config.siblings].some((list) => list.length > 0);
  if (!top || top !== trustedTop || isSetUp || isPresent(mark) || isPresent(join(top, '.coppice.yaml'))) return;
  attemptOrLog(clone.context.logger, 'could not tell what the worktree lacks', () => {
    const folders = listUsualFolders(top, source.subfolder.replaceAll(sep, '/'));
    const missing = [...new Set(folders.flatMap((folder) => listMissing(top, record.path, folder)))];
    if (missing.length === 0) return;
    const isFirst = ignoreCodes(['EEXIST'], () => [writeFileSync(mark, '', { flag: 'wx' })]);
    if (!isFirst) return;
    run.warnings.push(
      `These did not come along, since git does not track them here: ${listNames(missing)}. ` +
        '`coppice init` writes the settings that give them to each run. This is said only once.',
    );
  });
}

function listUsualFolders(top: string, subfolder: string): string[] {
  const names = listFolder(top);
  const members = names
    .filter((name) => USUAL_PARENTS.test(name))
    .flatMap((parent) => listFolder(join(top, parent)).map((name) => `${parent}/${name}`));
  return [...new Set(['', subfolder, ...names.filter((name) => USUAL_FOLDERS.test(name)), ...members])].slice(
    0,
    MOST_FOLDERS,
  );
}

function listMissing(top: string, worktree: string, folder: string): string[] {
  const names = listFolder(join(top, folder));
  const pathOf = (name: string): string => posix.join(folder, name);
  const read = (name: string): string => readManifest(top, pathOf(name), []);
  const isWanted = (name: string): boolean =>
    INSTALLED.test(name) || ENV_FILE.test(name) || (name === 'target' && names.includes('Cargo.toml'));
  // Also in a checkout where nothing is installed yet, since a run there fails just the same.
  const needsModules =
    folder === '' &&
    names.includes('package.json') &&
    listVersions(parsePackage(read('package.json')) ?? {}).length > 0;
  const hasGems = names.includes('Gemfile') && isPresent(join(top, folder, 'vendor/bundle'));
  const wanted = [
    ...[
      ...names.filter(isWanted),
      ...(needsModules ? ['node_modules'] : []),
      ...(hasGems ? ['vendor/bundle'] : []),
    ].map(pathOf),
    ...names.filter(isManifest).flatMap((name) => findOutsidePaths(pathOf(name), read(name))),
  ];
  return wanted.filter((path) => !existsSync(join(worktree, path)));
}
