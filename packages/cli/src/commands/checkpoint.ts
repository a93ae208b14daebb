import { count, formatAge, invalidArgument, listNames, shellWord } from '@coppice/core';
import type { Checkpointed, CheckpointOptions, ListedCheckpoint } from '@coppice/provider';
import { cancelOnInterrupt } from '../invocation/interrupts.ts';
import type { CommandSpec } from '../invocation/invocation.ts';
import { note, printLines } from '../terminal/print.ts';
import { formatTable } from '../terminal/table.ts';

interface CheckpointFlags extends Pick<CheckpointOptions, 'label' | 'push' | 'pushBaseline' | 'pushTimeout'> {
  list?: boolean;
}

export const checkpoint: CommandSpec<CheckpointFlags> = {
  name: 'checkpoint',
  summary: "record a run's commits and files as they are now",
  description:
    "Records a worktree's commits and files without disturbing its run, and prints the checkpoint's id, BRANCH:NUMBER. restore, diff and --fork take that. If nothing has changed, it prints the latest one's.",
  define: (command) =>
    command
      .argument('<branch or path>', 'the worktree')
      .option('--label <text>', 'a name for it, which can stand for its number')
      .option('--push [remote]', 'publish it for --take-over (default: the remote that you push to)')
      .option('--push-baseline', 'let --push publish your uncommitted work too')
      .option('--push-timeout <seconds>', 'give up on a push that is silent this long (default: 120)')
      .option('--list', "show the branch's checkpoints, and make none"),
  examples: [
    'coppice checkpoint fix/issue-123 --label "tests pass"',
    'coppice checkpoint fix/issue-123 --push origin',
    'coppice checkpoint fix/issue-123 --list',
    'coppice diff fix/issue-123:2 --against fix/issue-123:1',
  ],
  async handle({ provider, repo, onProgress }, { label, list, push, pushBaseline, pushTimeout }, [name = '']) {
    if (list && label !== undefined) throw invalidArgument('--list takes no --label.', 'Leave one of them out.');
    if (list && (push || pushBaseline || pushTimeout))
      throw invalidArgument('--list pushes nothing.', 'Leave one of them out.');
    if (list) {
      const checkpoints = await provider.listCheckpoints(name, { repo });
      return { document: { checkpoints }, print: () => printCheckpoints(name, checkpoints) };
    }
    const options = { repo, label, push, pushBaseline, pushTimeout, onProgress, signal: cancelOnInterrupt() };
    const taken = await provider.checkpoint(name, options);
    return { document: taken, warnings: taken.warnings, print: () => printTaken(taken) };
  },
};

function printTaken({ id, branch, number, created, pushedTo }: Checkpointed): void {
  const back = `Go back to it: coppice restore ${shellWord(branch)} --to ${number}`;
  note(created ? `took checkpoint ${number} of ${branch}` : `${branch} has not changed since checkpoint ${number}`, [
    back,
  ]);
  if (pushedTo)
    note(`pushed it to ${pushedTo}`, [
      `Go on elsewhere: coppice create --branch ${shellWord(branch)} --take-over ${shellWord(pushedTo)}`,
    ]);
  printLines([id]);
}

function printCheckpoints(name: string, checkpoints: readonly ListedCheckpoint[]): void {
  const rows = checkpoints.map(({ id, createdAt, reason, operation, head, label, files }) => [
    id,
    formatAge(createdAt),
    reason,
    head.slice(0, 10) + (operation ? ` (${operation})` : ''),
    label ?? '-',
    files.length > 0
      ? `${count(files.length, 'file')}: ${listNames(
          files.map(({ path }) => path),
          3,
        )}`
      : '-',
  ]);
  if (rows.length === 0) note(`${name} has no checkpoints`);
  else
    printLines(formatTable([['CHECKPOINT', 'AGE', 'REASON', 'HEAD', 'LABEL', 'CHANGED'], ...rows], { clipLast: true }));
}
