import type { Diff } from '@coppice/provider';
import type { CommandSpec } from '../invocation/invocation.ts';
import { note, printLines } from '../terminal/print.ts';
import { hasColor } from '../terminal/style.ts';

interface DiffFlags {
  stat?: boolean;
  color?: boolean;
  against?: string;
}

export const diff: CommandSpec<DiffFlags> = {
  name: 'diff',
  summary: "show a run's work, without your own",
  description:
    'Shows what the runs on a branch changed, without the baseline. If its worktree is still there, that includes what is uncommitted. In a pipe the output is a patch for `git apply`.',
  define: (command) =>
    command
      .argument('<branch>', 'a delivered branch, or one that has a worktree')
      .option('--against <branch>', "show what leads from another attempt's work to this one's")
      .option('--stat', 'show only the files and how much each changed')
      .option('--color', 'show it as on a terminal, for a pager'),
  examples: [
    'coppice diff fix/issue-123 --stat',
    'coppice diff fix/issue-123 --color | less -R',
    'coppice diff try-2 --against try-1',
  ],
  async handle({ provider, repo }, flags, [branchOrPath = '']) {
    const found = await provider.diff(branchOrPath, { repo, stat: flags.stat, against: flags.against });
    return { document: found, warnings: found.warnings, print: () => printDiff(found, flags) };
  },
};

async function printDiff(found: Diff, { color = hasColor(process.stdout), against }: DiffFlags): Promise<void> {
  const { branch, files, patch, patchEncoding } = found;
  if (files.length === 0) {
    note(
      against === undefined ? `${branch} has no changes of its own` : `${branch} and ${against} make the same changes`,
    );
  } else if (patch === null) {
    printLines((await import('../output/patch.ts')).formatStat(found), color);
  } else {
    const bytes = Buffer.from(patch, patchEncoding);
    const isForPeople = color || process.stdout.isTTY;
    process.stdout.write(isForPeople ? (await import('../output/patch.ts')).formatPatch(bytes, color) : bytes);
  }
}
