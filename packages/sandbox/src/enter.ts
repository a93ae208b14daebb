// A command enters its run's sandbox through nsenter, which becomes a shell that waits for the command.
// A process cannot change its own PID namespace, only that of its children, so something has to wait. nsenter could,
// but Ctrl-C would end it. The command stays in the caller's session and process group, so the terminal works as ever.
import { basename, delimiter, resolve } from 'node:path';
import { ignoreCodes, statIfPresent } from '@coppice/core';
import { type EndedProcess, readProcLink } from '@coppice/processes';
import { type Command, cannotStart, hasTerminal, isExecutable, type Launch } from '@coppice/runtime';
import { findProgram } from './availability.ts';
import type { Entry } from './keeper.ts';

/**
 * `$1` is the lifeline, `$2` the folder for remarks and `$3` the command's folder. The shell outlasts the signals that are
 * meant for the command. Its status is the same after `exit 137` as after SIGKILL, but only after a signal does it make a
 * remark, such as "Killed". It then ends itself with that signal. It uses no variable, since the command may have any.
 */
const WAIT = [
  'exec 8<>"$1"; cd "$3" || exit 126; unset OLDPWD',
  'trap : HUP INT QUIT TERM USR1 USR2; exec 9>&2 2>/dev/null',
  // As /bin/sh, bash makes no remarks.
  'command set +o posix; command exec 2>"$2/$$"',
  '(shift 3; exec "$@" 2>&9 8>&- 9>&-); set -- $? "$2/$$"',
  '[ $1 -gt 128 ] && [ -s "$2" ] && ulimit -c 0 && trap - $(($1 - 128)) && kill -$(($1 - 128)) $$',
  'exit $1',
].join('; ');
const SHELLS = /^(sh|ash|bash|dash|ksh|mksh|zsh|fish|csh|tcsh|nu)$/;
/** What root could undo the sandbox with, or change the whole machine with. */
const DROPPED = '-sys_admin,-sys_module,-sys_boot,-sys_time,-sys_rawio,-net_admin,-mknod';
const NAMESPACES = { user: '--user', mnt: '--mount', net: '--net', ipc: '--ipc', pid: '--pid' };

/** What to start in order to run `command` in the sandbox. */
export function enterSandbox({ pid, lifeline, remarks }: Entry, command: Command): Launch {
  requireProgram(pid, command);
  const differing = Object.entries(NAMESPACES).filter(
    ([name]) => readProcLink(`${pid}/ns/${name}`) !== readProcLink(`self/ns/${name}`),
  );
  const enter = ['--target', String(pid), '--no-fork', '--preserve-credentials', ...differing.map(([, flag]) => flag)];
  const limit = process.getuid?.() === 0 ? [findProgram('setpriv'), '--bounding-set', DROPPED] : [];
  // An interactive shell hands the terminal back to the group that it found, which it cannot name if that is outside.
  // With job control the waiting shell gives it a group inside, and takes the terminal back afterwards.
  const wait = ['/bin/sh', isInteractiveShell(command) ? '-mc' : '-c', WAIT, 'coppice', lifeline, remarks, command.cwd];
  const { env, restore } = protectVariables({ ...command.env, COPPICE_SANDBOXED: '1' });
  const args = [...enter, ...limit, ...wait, ...restore, command.file, ...command.args];
  return { file: findProgram('nsenter'), args, env, waitsForCommand: true };
}

/** Such a shell is Coppice's, and is not reported as one of the run's processes. */
export function isWaitingShell({ command }: EndedProcess): boolean {
  return command.includes(WAIT);
}

/** The waiting shell could only exit with 127, as the command itself may. */
function requireProgram(keeper: number, { file, cwd, env }: Command): void {
  const folders = file.includes('/') ? ['.'] : (env.PATH ?? '/usr/bin:/bin').split(delimiter);
  const inside = folders.map((folder) => `/proc/${keeper}/root${resolve(cwd, folder, file)}`);
  if (inside.some(isExecutable)) return;
  const found = inside.flatMap((path) => ignoreCodes(['EACCES', 'ENAMETOOLONG'], () => statIfPresent(path)) ?? []);
  // From here, a link to a full path leads to the host's file and not to the sandbox's.
  if (found.some((stats) => stats.isSymbolicLink())) return;
  const isOnHost = folders.some((folder) => isExecutable(resolve(cwd, folder, file)));
  const hint = 'The sandbox does not show it: it is hidden, or in /tmp. Move it, or put its folder on PATH.';
  throw cannotStart(file, { code: found.length > 0 ? 'EACCES' : 'ENOENT' }, isOnHost ? hint : undefined);
}

function isInteractiveShell({ file, args, stdio }: Command): boolean {
  const readsCommands = args.every((word) => word.startsWith('-')) && process.stdin.isTTY;
  const isForced = args.some((word) => /^-[a-z]*i[a-z]*$/.test(word));
  return stdio === 'foreground' && SHELLS.test(basename(file)) && (readsCommands || isForced) && hasTerminal();
}

/** A shell drops variables with names such as `a.b`. They pass it under other names, and `env` names them back. */
function protectVariables(given: Command['env']): { env: Command['env']; restore: string[] } {
  const unusual = Object.keys(given).filter((name) => given[name] !== undefined && !/^[A-Za-z_]\w*$/.test(name));
  if (unusual.length === 0) return { env: given, restore: [] };
  const carrier = (at: number): string => `COPPICE_CARRIED_${at}`;
  const words = [
    ...unusual.map((_name, at) => `-u ${carrier(at)}`),
    '--',
    ...unusual.map((name, at) => `'${name.replace(/['\\]/g, '\\$&')}'=\${${carrier(at)}}`),
  ];
  const carried = Object.fromEntries(unusual.map((name, at) => [carrier(at), given[name]]));
  return { env: { ...given, ...carried }, restore: ['/usr/bin/env', '-S', words.join(' ')] };
}
