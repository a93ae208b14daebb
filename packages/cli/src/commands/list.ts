import { formatAge, printable } from '@coppice/core';
import type { WorktreeInfo } from '@coppice/provider';
import type { CommandSpec } from '../invocation/invocation.ts';
import { reportDelivered } from '../output/delivered.ts';
import { describeSpares } from '../output/summaries.ts';
import { printLines } from '../terminal/print.ts';
import type { Line, Span, Style } from '../terminal/style.ts';
import { formatTable, shortPath } from '../terminal/table.ts';
import { screenWidth, wrap } from '../terminal/width.ts';

interface ListFlags {
  all?: boolean;
  quick?: boolean;
  delivered?: boolean;
}

const HEADER = ['BRANCH', 'STATE', 'HOLDER', 'AGE', 'CHANGES', 'AHEAD', 'PANE', 'PATH'];
const STYLES: Record<string, Style> = { held: 'green', abandoned: 'yellow', preserved: 'yellow', missing: 'red' };

export const list: CommandSpec<ListFlags> = {
  define: (program) =>
    program
      .command('list')
      .summary("show this clone's worktrees and who holds them")
      .description(
        'Shows each worktree with its state, holder, age, uncommitted changes and commits ahead of its base.',
      )
      .option('--delivered', 'show the branches of finished runs instead')
      .option('--all', "show every clone's worktrees")
      .option('--quick', 'leave out changes and commits, which take git processes for each worktree'),
  examples: ['coppice list', 'coppice list --delivered', 'coppice list --all --json'],
  async handle({ provider, repo }, { all, quick, delivered }) {
    if (delivered) return reportDelivered(await provider.listDelivered({ repo, all, details: !quick }), all);
    const worktrees = await provider.list({ repo, all, details: !quick });
    const spares = await provider.listSpares({ repo, all });
    const pool = spares.length > 0 ? ['', describeSpares(spares)] : [];
    return { document: { worktrees, spares }, print: () => printLines([...describe(worktrees), ...pool]) };
  },
};

function describe(worktrees: readonly WorktreeInfo[]): Line[] {
  if (worktrees.length === 0) return ['No worktrees. Start one with `coppice run -- <command>`.'];
  const reasons = worktrees.flatMap(({ branch, path, reason }) =>
    reason ? wrap(printable(`${branch ?? path}: ${reason}`), screenWidth()) : [],
  );
  const hasPanes = worktrees.some(({ pane }) => pane);
  const rows = [HEADER, ...worktrees.map(toRow)].map((row) =>
    hasPanes ? row : row.toSpliced(HEADER.indexOf('PANE'), 1),
  );
  return [...formatTable(rows), ...(reasons.length > 0 ? ['', ...reasons] : [])];
}

function toRow({ branch, state, holder, usedAt, uncommitted, ahead, path, pane }: WorktreeInfo): Span[] {
  const since = holder?.since ?? usedAt;
  return [
    branch ?? '(detached)',
    { text: state, style: STYLES[state] },
    holder ? `${holder.runId}${holder.pid === null ? '' : ` (${holder.pid})`}` : '-',
    since ? formatAge(since) : '-',
    String(uncommitted ?? '-'),
    String(ahead ?? '-'),
    pane ?? '-',
    shortPath(path),
  ];
}
