import { formatAge } from '@coppice/core';
import type { WorktreeInfo } from '@coppice/provider';
import type { CommandSpec } from '../invocation.ts';
import { printLines } from '../output/print.ts';
import { formatTable, shortPath } from '../output/table.ts';

interface ListFlags {
  all?: boolean;
  quick?: boolean;
}

const HEADER = ['BRANCH', 'STATE', 'HOLDER', 'AGE', 'CHANGES', 'AHEAD', 'PATH'];

export const list: CommandSpec<ListFlags> = {
  define: (program) =>
    program
      .command('list')
      .summary("show this clone's worktrees and who holds them")
      .description(
        'Shows each worktree with its state, holder, age, uncommitted changes and commits ahead of its base.',
      )
      .option('--all', "show every clone's worktrees")
      .option('--quick', 'leave out changes and commits, which take git processes for each worktree'),
  examples: ['coppice list', 'coppice list --all --json'],
  async handle({ provider, repo }, { all, quick }) {
    const worktrees = await provider.list({ repo, all, details: !quick });
    return { document: { worktrees }, print: () => printLines(describe(worktrees)) };
  },
};

function describe(worktrees: readonly WorktreeInfo[]): string[] {
  if (worktrees.length === 0) return ['No worktrees. Start one with `coppice run -- <command>`.'];
  const reasons = worktrees.flatMap(({ branch, path, reason }) => (reason ? [`${branch ?? path}: ${reason}`] : []));
  return [...formatTable([HEADER, ...worktrees.map(toRow)]), ...(reasons.length > 0 ? ['', ...reasons] : [])];
}

function toRow({ branch, state, holder, usedAt, uncommitted, ahead, path }: WorktreeInfo): string[] {
  const since = holder?.since ?? usedAt;
  return [
    branch ?? '(detached)',
    state,
    holder ? `${holder.runId}${holder.pid === null ? '' : ` (${holder.pid})`}` : '-',
    since ? formatAge(since) : '-',
    String(uncommitted ?? '-'),
    String(ahead ?? '-'),
    shortPath(path),
  ];
}
