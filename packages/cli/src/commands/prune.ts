import type { PruneOptions } from '@coppice/provider';
import { cancelOnInterrupt } from '../invocation/interrupts.ts';
import type { CommandSpec } from '../invocation/invocation.ts';
import { collect } from '../options/arguments.ts';
import { printLines } from '../terminal/print.ts';

type PruneFlags = Pick<
  PruneOptions,
  'all' | 'dryRun' | 'merged' | 'olderThan' | 'expireSaved' | 'expireCheckpoints' | 'emptyTrash' | 'remote' | 'dead'
>;

export const prune: CommandSpec<PruneFlags> = {
  name: 'prune',
  summary: 'remove what is no longer needed and holds no work',
  description:
    'Clears half-made worktrees, those whose folder is gone, abandoned ones with no work, dead leases and expired ' +
    'trash. It never touches a held, preserved or foreign worktree, or a branch with unique work.',
  define: (command) =>
    command
      .option('--all', 'prune every clone')
      .option('--dry-run', 'change nothing, and list the same decisions')
      .option('--merged', 'also worktrees and delivered branches whose work is in their target branch')
      .option('--older-than <duration>', 'also worktrees unused this long; their work is committed to their branch')
      .option('--expire-saved <duration>', 'delete the refs under refs/coppice/ that were saved this long ago')
      .option(
        '--expire-checkpoints <duration>',
        'delete the checkpoints that are this old (default: as --expire-saved)',
      )
      .option('--empty-trash', 'delete the files that runs of this clone left in the trash')
      .option('--remote <name>', 'also clear from this remote the published runs that have ended here')
      .option(
        '--dead <branch>',
        "with --remote: clear this branch's run too, and keep it as a checkpoint; repeatable",
        collect,
      ),
  examples: ['coppice prune --dry-run', 'coppice prune --merged --older-than 7d', 'coppice prune --expire-saved 30d'],
  async handle(
    { provider, repo, onProgress },
    { all, dryRun, merged, olderThan, expireSaved, expireCheckpoints, emptyTrash, remote, dead },
  ) {
    const rules = { all, dryRun, merged, olderThan, expireSaved, expireCheckpoints, emptyTrash, remote, dead };
    const result = await provider.prune({ ...rules, repo, onProgress, signal: cancelOnInterrupt() });
    const print = async () => printLines((await import('../output/pruned.ts')).describePruned(result, Boolean(all)));
    return { document: result, warnings: result.warnings, print };
  },
};
