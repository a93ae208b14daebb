// What a sandbox sees of the files: all of them, read-only, with the exceptions that are planned here.
import { chmodSync, mkdirSync, readlinkSync, symlinkSync, writeFileSync } from 'node:fs';
import { basename, delimiter, dirname, isAbsolute, join, relative, sep } from 'node:path';
import { ignoreCodes, isInside, listFolder, realPath, statIfPresent } from '@coppice/core';
import { isPrivileged } from './availability.ts';

/** Shows the host's `source` at `target`. */
export interface Mount {
  source: string;
  target: string;
  writable: boolean;
}

/** The rule for the deepest path wins. For one path, a later field wins, as does a later mount. */
export interface FilePlan {
  /** Paths that can be read even if they are in a private folder such as /tmp. */
  needed: string[];
  /** Paths that stay read-only inside a writable one, and visible inside a hidden one. */
  readOnly: string[];
  writable: string[];
  mounts: Mount[];
  hidden: string[];
}

interface Step {
  target: string;
  args: string[];
}

/** Each sandbox has its own. They are kept on disk, since a build may fill them. */
const PRIVATE_FOLDERS = ['/tmp', '/var/tmp', '/dev/shm'];

/** The arguments for bubblewrap. `folder` takes the private folders. Paths that do not exist are left out. */
export function mountArguments(plan: FilePlan, folder: string): string[] {
  const privateFolders = findExisting(PRIVATE_FOLDERS);
  const inPlace = (paths: string[], writable: boolean): Step[] =>
    findExisting(paths).map((path) => bind({ source: path, target: path, writable }));
  const hidden = findExisting(plan.hidden);
  const hiddenFolders = hidden.filter((path) => statIfPresent(path)?.isDirectory());
  const empty = join(folder, 'empty');
  mkdirSync(folder, { recursive: true });
  writeFileSync(empty, '');
  const shown = [...plan.needed, ...plan.readOnly];
  const steps = [
    ...systemSteps(),
    ...privateFolders.map((target) => bind({ source: makeTemporaryFolder(folder, target), target, writable: true })),
    ...inPlace(findTopEntries(privateFolders, [...shown, ...findExisting(shown)]), false),
    ...inPlace(plan.readOnly, false),
    ...inPlace(plan.writable, true),
    ...plan.mounts.map(bind),
    // A mount point would be made on the host for a path that does not exist, so only those that do are hidden.
    ...hidden.map((target) =>
      hiddenFolders.includes(target)
        ? { target, args: ['--tmpfs', target] }
        : bind({ source: empty, target, writable: false }),
    ),
  ];
  for (const entry of findTopEntries(privateFolders, [...shown, ...plan.writable])) copyIfLink(entry, folder);
  const depth = ({ target }: Step): number => target.split(sep).filter(Boolean).length;
  return [
    ...steps.toSorted((one, other) => depth(one) - depth(other)).flatMap(({ args }) => args),
    ...hiddenFolders.flatMap((path) => ['--remount-ro', path]),
  ];
}

function systemSteps(): Step[] {
  // Root could change the kernel's settings with no capability.
  const settings = process.getuid?.() === 0 ? ['--ro-bind', '/proc/sys', '/proc/sys'] : [];
  // The host's terminals keep their names. Only root could damage /dev, and only root can open /dev/pts/ptmx.
  const devices = isPrivileged()
    ? ['--dev', '/dev', '--dev-bind', '/dev/pts', '/dev/pts']
    : ['--dev-bind', '/dev', '/dev'];
  return [
    { target: '/', args: ['--ro-bind', '/', '/'] },
    { target: '/proc', args: ['--proc', '/proc', ...settings] },
    { target: '/dev', args: devices },
  ];
}

/** The folders of a PATH, and where the links in those under /tmp lead: what it takes to start its programs. */
export function listProgramPaths(path = ''): string[] {
  const folders = path.split(delimiter).filter((folder) => isAbsolute(folder) && findExisting([folder]).length > 0);
  const temporary = findExisting(folders).filter((folder) => findTopEntries(PRIVATE_FOLDERS, [folder]).length > 0);
  const programsIn = (folder: string): string[] => ignoreCodes(['EACCES'], () => listFolder(folder)) ?? [];
  return [...folders, ...temporary.flatMap((folder) => programsIn(folder).map((name) => join(folder, name)))];
}

/** The real paths of those that this user can reach, each once. */
export function findExisting(paths: readonly string[]): string[] {
  const find = (path: string): string[] => {
    const real = realPath(path);
    return statIfPresent(real)?.isSymbolicLink() === false ? [real] : [];
  };
  return [...new Set(paths.flatMap((path) => ignoreCodes(['EACCES', 'ENAMETOOLONG'], () => find(path)) ?? []))];
}

/** For /tmp/a/b/c that is /tmp/a, since a program or a checkout often needs the files beside it. */
function findTopEntries(folders: string[], paths: string[]): string[] {
  const entries = paths.flatMap((path) =>
    folders
      .filter((folder) => relative(folder, path) !== '' && isInside(folder, path))
      .map((folder) => join(folder, relative(folder, path).split(sep)[0] ?? '')),
  );
  return [...new Set(entries)];
}

/** A path may lead through a link such as /tmp/home, which the sandbox's own /tmp would lack. */
function copyIfLink(entry: string, folder: string): void {
  if (!statIfPresent(entry)?.isSymbolicLink()) return;
  const copy = join(makeTemporaryFolder(folder, dirname(entry)), basename(entry));
  ignoreCodes(['EEXIST'], () => symlinkSync(readlinkSync(entry), copy));
}

function bind({ source, target, writable }: Mount): Step {
  const stats = statIfPresent(source);
  const isDevice = stats?.isCharacterDevice() || stats?.isBlockDevice() || /^\/dev(?!\/shm)(\/|$)/.test(source);
  return { target, args: [writable ? (isDevice ? '--dev-bind' : '--bind') : '--ro-bind', source, target] };
}

function makeTemporaryFolder(folder: string, target: string): string {
  const made = join(folder, target.slice(1).replaceAll(sep, '-'));
  mkdirSync(made, { recursive: true });
  chmodSync(made, 0o1777);
  return made;
}
