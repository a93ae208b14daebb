import { shellWord } from '@coppice/core';
import type { CommandSpec } from '../invocation/invocation.ts';
import { wholeNumber } from '../options/arguments.ts';
import { addStartOptions, type StartFlags, toCreateOptions } from '../options/start.ts';
import { printStart } from '../output/summaries.ts';
import { note, printPath } from '../terminal/print.ts';

interface CreateFlags extends StartFlags {
  ownerPid?: number;
  ttl?: string;
  key?: string;
}

const parsePid = wholeNumber('--owner-pid', "Give the process's id; in a shell, its own is $$.");

export const create: CommandSpec<CreateFlags> = {
  name: 'create',
  summary: 'make a worktree, keep it held and print its path',
  description: 'Creates a worktree and prints its path. It stays held until you finalize, release or discard it.',
  define: (command) =>
    addStartOptions(command)
      .option('--key <text>', 'make a retry safe: every create with this key returns the same run')
      .option('--owner-pid <pid>', 'hold it for as long as this process lives', parsePid)
      .option('--ttl <duration>', 'hold it at most this long (default: 24h, or no limit with --owner-pid)'),
  examples: ['cd "$(coppice create --branch fix/issue-123)"', 'coppice create --branch nightly --owner-pid $$ --json'],
  async handle(invocation, flags) {
    const { ownerPid, ttl, key } = flags;
    const options = {
      ...toCreateOptions(invocation, flags),
      detach: true,
      ownerPid,
      ttl,
      key,
      command: 'coppice create',
    };
    const worktree = await invocation.provider.create(options);
    return {
      document: worktree,
      print: () => {
        printStart(worktree, flags);
        const runId = ownerPid === undefined ? '' : ` --run-id ${worktree.runId}`;
        if (worktree.sandboxed)
          note(`only what you start this way is confined: coppice exec ${shellWord(worktree.branch)} -- <command>`);
        note(`when you are done: coppice finalize ${shellWord(worktree.branch)}${runId}`);
        printPath(worktree.path);
      },
    };
  },
};
