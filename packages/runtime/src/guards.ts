import { accessSync, constants, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { CoppiceError, count, ignoreCodes, listFolder, printable, shellWord } from '@coppice/core';

/** What stands in a program's place on a run's PATH. */
export interface Guard {
  name: string;
  /** Null denies the program. */
  standIn: string | null;
  /** The settings file or the option that asks for it. */
  origin: string;
}

export interface BlockedCall {
  program: string;
  args: string[];
}

/** What a shell returns for a program that it found and may not run. */
const DENIED_STATUS = 126;

/** Tells a stand-in's own call of the program apart from the run's. */
export const STAND_IN_VARIABLE = 'COPPICE_STAND_IN';

/** The folder to put first on the PATH. */
export function guardsFolder(folder: string): string {
  return join(folder, 'bin');
}

/** Writes a script for each guard. They need only `/bin/sh`, so they work under any environment. */
export function installGuards(folder: string, guards: readonly Guard[], runId: string): void {
  const bin = guardsFolder(folder);
  for (const made of [bin, blockedFolder(folder)]) mkdirSync(made, { recursive: true });
  for (const guard of guards) {
    const script = join(bin, guard.name);
    const body = guard.standIn === null ? denyScript(guard, folder, runId) : pinScript(guard, guard.standIn);
    writeFileSync(script, `#!/bin/sh\n${body}\n`, { mode: 0o755 });
    // A search of the PATH would silently skip it, and find the real program.
    if (bin.includes(delimiter) || !isExecutable(script)) {
      throw new CoppiceError('INVALID_CONFIG', `Guards cannot work from ${bin}.`, {
        hint: `Set COPPICE_HOME to a folder that has no "${delimiter}" in its path and is not mounted noexec.`,
      });
    }
  }
}

/** The programs that have a guard in a run's folder. */
export function listGuards(folder: string): string[] {
  return listFolder(guardsFolder(folder)).filter((name) => isExecutable(join(guardsFolder(folder), name)));
}

/** Oldest first. */
export function readBlockedCalls(folder: string): BlockedCall[] {
  return listFolder(blockedFolder(folder))
    .filter((name) => /^\d+$/.test(name))
    .map((name) => join(blockedFolder(folder), name))
    .map((file) => ({ file, time: statSync(file).mtimeMs, pid: Number(/\d+$/.exec(file)) }))
    .sort((one, other) => one.time - other.time || one.pid - other.pid)
    .flatMap(({ file }) => parseCalls(readFileSync(file, 'utf8').split('\0').slice(0, -1)));
}

export function describeBlockedCalls(calls: readonly BlockedCall[]): string[] {
  return [...new Set(calls.map(({ program }) => program))].map((name) => {
    const own = calls.filter(({ program }) => program === name);
    const first = printable([name, ...(own[0]?.args ?? [])].map(shellWord).join(' ').slice(0, 200));
    return `Blocked ${count(own.length, 'call')} of ${printable(name)}${own.length > 1 ? ', the first' : ''}: ${first}`;
  });
}

/** Each process logs to a file of its own, so that long calls at the same moment do not mix. */
function denyScript({ name, origin }: Guard, folder: string, runId: string): string {
  const word = printable(shellWord(name));
  const lines = [
    `coppice: ${word} was not started: run ${runId} denies it, by ${printable(origin)}.`,
    `  To allow it, start the run with --allow ${word} (and without --deny ${word}), or give it a stand-in with --pin ${word}=PATH.`,
  ];
  return [
    `printf '%s\\0' "$#" ${shellWord(name)} "$@" 2>/dev/null >>${shellWord(blockedFolder(folder))}/$$`,
    `printf '%s\\n' ${lines.map(shellWord).join(' ')} >&2`,
    `exit ${DENIED_STATUS}`,
  ].join('\n');
}

/** Not a link: some programs find their files, or choose what to be, by the name that they were called by. */
function pinScript({ name, origin }: Guard, standIn: string): string {
  if (isExecutable(standIn)) return `${STAND_IN_VARIABLE}=${shellWord(name)} exec ${shellWord(standIn)} "$@"`;
  throw new CoppiceError(
    'INVALID_CONFIG',
    `The stand-in for ${printable(name)}, from ${printable(origin)}, is not an executable file: ${printable(standIn)}`,
    { hint: 'Check its path, and make it executable with chmod +x.', path: standIn },
  );
}

/** A call is the number of its arguments, the program, and the arguments. */
function parseCalls(fields: string[]): BlockedCall[] {
  const calls: BlockedCall[] = [];
  while (fields.length > 1) {
    const [, program = '', ...args] = fields.splice(0, 2 + Math.max(Number(fields[0]) || 0, 0));
    calls.push({ program, args });
  }
  return calls;
}

export function blockedFolder(folder: string): string {
  return join(folder, 'blocked');
}

export function isExecutable(path: string): boolean {
  const check = (): boolean => {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  };
  return ignoreCodes(['ENOENT', 'ENOTDIR', 'ELOOP', 'ENAMETOOLONG', 'EACCES', 'EPERM'], check) === true;
}
