import { count, formatAge, formatBytes } from '@coppice/core';
import type { Pruned, PruneEntry, PruneOptions, SavedRef } from '@coppice/provider';
import { cancelOnInterrupt } from '../invocation/interrupts.ts';
import type { CommandSpec } from '../invocation/invocation.ts';
import { printLines, printWarnings } from '../terminal/print.ts';
import type { Line } from '../terminal/style.ts';
import { formatTable, shortPath } from '../terminal/table.ts';

type PruneFlags = Pick<PruneOptions, 'all' | 'dryRun' | 'merged' | 'olderThan' | 'expireSaved'>;

export const prune: CommandSpec<PruneFlags> = {
  define: (program) =>
    program
      .command('prune')
      .summary('remove what is no longer needed and holds no work')
      .description(
        'Clears half-made worktrees, those whose folder is gone, abandoned ones with no work, dead leases and expired ' +
          'trash. It never touches a held, preserved or foreign worktree, or a branch with unique work.',
      )
      .option('--all', 'prune every clone')
      .option('--dry-run', 'change nothing, and list the same decisions')
      .option('--merged', 'also worktrees and delivered branches whose work is in their target branch')
      .option('--older-than <duration>', 'also worktrees unused this long; their work is committed to their branch')
      .option('--expire-saved <duration>', 'delete the refs under refs/coppice/ that were saved this long ago'),
  examples: ['coppice prune --dry-run', 'coppice prune --merged --older-than 7d', 'coppice prune --expire-saved 30d'],
  async handle({ provider, repo, onProgress }, { all, dryRun, merged, olderThan, expireSaved }) {
    const rules = { all, dryRun, merged, olderThan, expireSaved };
    const result = await provider.prune({ ...rules, repo, onProgress, signal: cancelOnInterrupt() });
    return {
      document: result,
      print: () => {
        printWarnings(result.warnings);
        printLines(describe(result));
      },
    };
  },
};

function describe({ dryRun, removed, kept, saved, freedBytes }: Pruned): Line[] {
  const rows = [
    ...removed.map((entry) => toRow(dryRun ? 'would remove' : 'removed', entry)),
    ...kept.map((entry) => toRow(dryRun ? 'would keep' : 'kept', entry)),
  ];
  const total = `${count(removed.length, 'item')}, ${dryRun ? 'which would free' : 'which freed'} ${formatBytes(freedBytes)}`;
  return [
    ...(rows.length > 0 ? [...formatTable([['ACTION', 'KIND', 'NAME', 'SIZE', 'REASON'], ...rows]), ''] : []),
    ...describeSaved(saved),
    removed.length === 0 ? 'Nothing to remove.' : `${dryRun ? 'Would remove' : 'Removed'} ${total}.`,
  ];
}

function toRow(action: string, { kind, branch, path, bytes, reason }: PruneEntry): string[] {
  return [action, kind, branch ?? shortPath(path ?? '-'), bytes > 0 ? formatBytes(bytes) : '-', reason];
}

function describeSaved(saved: readonly SavedRef[]): Line[] {
  if (saved.length === 0) return [];
  const rows = saved.map(({ ref, savedAt, gitDir }) => [ref, formatAge(savedAt), shortPath(gitDir)]);
  return [...formatTable([['SAVED REF', 'AGE', 'IN'], ...rows]), 'These stay until you pass --expire-saved.', ''];
}
