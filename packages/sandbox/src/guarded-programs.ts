// A guard at the front of PATH misses a call by a full path, and a login shell sets a PATH of its own. So in a sandbox
// a script covers each file of a guarded program, and the system's profiles put the guards first again.
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { basename, delimiter, dirname, isAbsolute, join } from 'node:path';
import { deleteTree, ignoreCodes, listFolder, printable, readIfPresent, realPath, shellWord } from '@coppice/core';
import { type Guard, isExecutable, STAND_IN_VARIABLE } from '@coppice/runtime';
import { findExisting, type Mount } from './mounts.ts';

export interface GuardedPrograms {
  guards: readonly Pick<Guard, 'name' | 'standIn'>[];
  /** The folder of the guards' scripts. */
  scripts: string;
  /** The run's PATH. */
  path: string;
}

interface GuardedFile {
  file: string;
  /** The guarded names that lead to it. */
  names: string[];
  others: string[];
  /** Whether any call can reach the real file. */
  mayRun: boolean;
}

/** A program may look for its files this many folders up from itself. */
const LEVELS_BESIDE = 3;
const SYSTEM_FOLDERS = ['/usr/local/sbin', '/usr/local/bin', '/usr/sbin', '/usr/bin', '/sbin', '/bin', '/snap/bin'];
const PROFILES = ['/etc/profile', '/etc/zprofile', '/etc/zsh/zprofile'];

/** Writes the covers into `folder`. */
export function coverGuardedPrograms(given: GuardedPrograms, folder: string): { mounts: Mount[]; warnings: string[] } {
  const { guards, scripts, path } = given;
  deleteTree(folder);
  if (guards.length === 0) return { mounts: [], warnings: [] };
  mkdirSync(folder, { recursive: true });
  const searched = findExisting([...path.split(delimiter).filter((one) => isAbsolute(one)), ...SYSTEM_FOLDERS]).filter(
    (one) => one !== realPath(scripts),
  );
  const standIns = findExisting(guards.flatMap(({ standIn }) => standIn ?? []));
  const namesByFile = new Map<string, string[]>();
  for (const { name } of guards) {
    const files = findExisting(searched.map((one) => join(one, name)).filter(isExecutable));
    for (const file of files.filter((one) => !standIns.includes(one))) {
      namesByFile.set(file, [...(namesByFile.get(file) ?? []), name]);
    }
  }
  // The guards are shell scripts themselves.
  const shellNames = namesByFile.get(realPath('/bin/sh')) ?? [];
  namesByFile.delete(realPath('/bin/sh'));
  const programs = searched.flatMap(listPaths);
  const targets =
    namesByFile.size > 0 ? programs.map((one) => ({ name: basename(one), file: findExisting([one])[0] })) : [];
  const covers = [...namesByFile].flatMap(([file, names], at) => {
    const others = targets.filter((one) => one.file === file && !names.includes(one.name)).map(({ name }) => name);
    const mayRun = others.length > 0 || guards.some(({ name, standIn }) => standIn && names.includes(name));
    return coverFile({ file, names, others: [...new Set(others)], mayRun }, scripts, join(folder, String(at)));
  });
  return {
    mounts: [...covers, ...coverProfiles(scripts, folder)],
    warnings: shellNames.map((name) => `${printable(name)} is guarded only through PATH, because it is /bin/sh.`),
  };
}

/**
 * One file may be several programs, as a version manager's shim is, so a call by one of its `others` names goes through.
 * So does a stand-in's call of the program that it stands for.
 */
function coverFile(program: GuardedFile, scripts: string, folder: string): Mount[] {
  const { file, names, others, mayRun } = program;
  const [cover, links] = [join(folder, 'cover'), join(folder, 'as')];
  mkdirSync(links, { recursive: true });
  const original = placeOriginal(file, join(folder, 'original'), mayRun ? LEVELS_BESIDE : 0);
  for (const name of [...names, ...others]) symlinkSync(original, join(links, name));
  const run = (from: string, name: string): string => `exec ${shellWord(join(from, name))} "$@"`;
  const guarded = (name: string): string =>
    `[ "$${STAND_IN_VARIABLE}" = ${shellWord(name)} ] && ${run(links, name)}; ${run(scripts, name)}`;
  const pattern = (name: string): string => `'${name.replaceAll("'", "'\\''")}'`;
  const lines = [
    '#!/bin/sh',
    `case \${0##*/} in`,
    ...others.map((name) => `${pattern(name)}) ${run(links, name)} ;;`),
    ...names.map((name, at) => `${at === names.length - 1 ? '*' : pattern(name)}) ${guarded(name)} ;;`),
    'esac\n',
  ];
  writeFileSync(cover, lines.join('\n'), { mode: 0o755 });
  return [
    { source: file, target: original, writable: false },
    { source: cover, target: file, writable: false },
  ];
}

/** Makes the mount point for the real file, at its own path under `top`, with links to what lies around it. */
function placeOriginal(file: string, top: string, levels: number): string {
  const original = join(top, file);
  mkdirSync(dirname(original), { recursive: true });
  writeFileSync(original, '');
  for (let inner = file, level = 0; level < levels && inner !== '/'; inner = dirname(inner), level++) {
    for (const path of listPaths(dirname(inner))) if (path !== inner) symlinkSync(path, join(top, path));
  }
  return original;
}

function listPaths(folder: string): string[] {
  return (ignoreCodes(['EACCES'], () => listFolder(folder)) ?? []).map((name) => join(folder, name));
}

function coverProfiles(scripts: string, folder: string): Mount[] {
  return findExisting(PROFILES).map((target, at) => {
    const source = join(folder, `profile-${at}`);
    writeFileSync(source, `${readIfPresent(target)}\nexport PATH=${shellWord(scripts)}:"$PATH"\n`);
    return { source, target, writable: false };
  });
}
