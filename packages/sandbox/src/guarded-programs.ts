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
  const programs = searched.flatMap((one) =>
    (ignoreCodes(['EACCES'], () => listFolder(one)) ?? []).map((name) => join(one, name)),
  );
  const targets =
    namesByFile.size > 0 ? programs.map((one) => ({ name: basename(one), file: findExisting([one])[0] })) : [];
  const covers = [...namesByFile].flatMap(([file, names], at) => {
    const others = targets.filter((one) => one.file === file && !names.includes(one.name)).map(({ name }) => name);
    return coverFile({ file, names, others: [...new Set(others)] }, scripts, join(folder, String(at)));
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
function coverFile(
  program: { file: string; names: string[]; others: string[] },
  scripts: string,
  folder: string,
): Mount[] {
  const { file, names, others } = program;
  const [cover, original, links] = [
    join(folder, 'cover'),
    join(folder, 'original', basename(file)),
    join(folder, 'as'),
  ];
  for (const made of [dirname(original), links]) mkdirSync(made, { recursive: true });
  writeFileSync(original, '');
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

function coverProfiles(scripts: string, folder: string): Mount[] {
  return findExisting(PROFILES).map((target, at) => {
    const source = join(folder, `profile-${at}`);
    writeFileSync(source, `${readIfPresent(target)}\nexport PATH=${shellWord(scripts)}:"$PATH"\n`);
    return { source, target, writable: false };
  });
}
