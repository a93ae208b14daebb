import { invalidArgument } from '@coppice/core';
import { cancelOnInterrupt } from '../invocation/interrupts.ts';
import type { CommandSpec } from '../invocation/invocation.ts';
import { describeInstalls } from '../output/installs.ts';
import { describeSpares } from '../output/summaries.ts';
import { printLines } from '../terminal/print.ts';

export const list: CommandSpec<{ all?: boolean; quick?: boolean; delivered?: boolean; published?: true | string }> = {
  name: 'list',
  summary: "show this clone's worktrees and who holds them",
  description: 'Shows each worktree with its state, holder, age, uncommitted changes and commits ahead of its base.',
  define: (command) =>
    command
      .option('--delivered', 'show the branches of finished runs instead')
      .option('--published [remote]', 'fetch and show the runs that a remote has for --take-over instead')
      .option('--all', "show every clone's worktrees")
      .option('--quick', 'leave out changes and commits, which take git processes for each worktree'),
  examples: ['coppice list', 'coppice list --delivered', 'coppice list --all --json'],
  async handle({ provider, repo, onProgress }, flags) {
    const { all } = flags;
    const options = { repo, all, details: !flags.quick };
    const loadTables = () => import('../output/tables.ts');
    if (flags.published !== undefined) {
      if (all || flags.delivered) throw invalidArgument('--published takes no --all or --delivered.', 'Leave one out.');
      const remote = flags.published === true ? undefined : flags.published;
      const published = await provider.listPublished({ repo, remote, onProgress, signal: cancelOnInterrupt() });
      return {
        document: { published },
        print: async () => printLines((await loadTables()).describePublishedRuns(published)),
      };
    }
    if (flags.delivered) {
      const delivered = await provider.listDelivered(options);
      return {
        document: { delivered },
        print: async () => printLines((await loadTables()).describeDelivered(delivered, all)),
      };
    }
    const worktrees = await provider.list(options);
    const spares = await provider.listSpares({ repo, all });
    const installs = await provider.listInstalls({ repo, all });
    const sizes = [...(spares.length > 0 ? [describeSpares(spares)] : []), ...describeInstalls(installs)];
    const pool = sizes.length > 0 ? ['', ...sizes] : [];
    const print = async () => printLines([...(await loadTables()).describeWorktrees(worktrees), ...pool]);
    return { document: { worktrees, spares, installs }, print };
  },
};
