import { count, listNames } from '@coppice/core';
import type { Applied } from '@coppice/provider';
import { cancelOnInterrupt } from '../invocation/interrupts.ts';
import type { CommandSpec } from '../invocation/invocation.ts';
import { listChanges } from '../output/summaries.ts';
import { note, shortPath } from '../terminal/print.ts';

interface ApplyFlags {
  dryRun?: boolean;
  '3way'?: boolean;
  allowUndo?: boolean;
}

export const apply: CommandSpec<ApplyFlags> = {
  name: 'apply',
  summary: "bring a run's work into your working tree",
  description:
    'Merges what `coppice diff` shows into your files, and keeps your own edits. Your index and HEAD stay as they are. On a conflict it changes nothing and names the files.',
  define: (command) =>
    command
      .argument('<branch>', 'a delivered branch, or one that has a worktree')
      .argument('[paths...]', 'only these files and folders')
      .option('--dry-run', 'change nothing, and say what would happen')
      .option('--3way', 'write conflicts into the files as markers, and exit with 1')
      .option('--allow-undo', "apply it even if it undoes others' commits or brings back your old uncommitted work"),
  examples: [
    'coppice apply fix/issue-123',
    'coppice apply fix/issue-123 --dry-run src README.md',
    'coppice apply fix/issue-123 --3way',
  ],
  async handle({ provider, repo, onProgress }, { dryRun, allowUndo, '3way': threeWay }, [branchOrPath = '', ...named]) {
    const paths = named.length > 0 ? named : undefined;
    const options = { repo, paths, dryRun, threeWay, allowUndo, onProgress, signal: cancelOnInterrupt() };
    const applied = await provider.apply(branchOrPath, options);
    const status = applied.conflicts.length > 0 ? 1 : 0;
    return { document: applied, warnings: applied.warnings, status, print: () => printApplied(applied, paths) };
  },
};

function printApplied(
  { branch, path, files, submodules, conflicts, dryRun }: Applied,
  paths: string[] | undefined,
): void {
  const chosen = paths ? ` in ${listNames(paths)}` : '';
  if (files.length === 0) {
    note(
      `nothing to apply: ${branch} has no ${submodules.length > 0 ? 'other ' : ''}work${chosen} that your files lack`,
    );
    return;
  }
  const what = `${paths ? `the work${chosen} of ` : ''}${branch} to ${shortPath(path)}: ${count(files.length, 'file')}`;
  const markers = dryRun ? 'Conflict markers would be written in' : 'Settle the conflict markers in';
  note(dryRun ? `would apply ${what} would change` : `applied ${what} changed`, [
    ...listChanges(files),
    ...(conflicts.length > 0 ? [`${markers} ${listNames(conflicts)}.`] : []),
    dryRun ? 'Nothing was changed.' : 'Nothing was staged or committed.',
  ]);
}
