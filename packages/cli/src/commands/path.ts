import type { CommandSpec } from '../invocation/invocation.ts';
import { printPath } from '../terminal/print.ts';

export const path: CommandSpec<object> = {
  name: 'path',
  summary: "print the path of a branch's worktree",
  description: 'Prints where the worktree is, whether or not a run holds it. Fails if there is none.',
  define: (command) => command.argument('<branch>', 'a branch that has a worktree'),
  examples: ['cd "$(coppice path fix/issue-123)"'],
  async handle({ provider, repo }, _flags, [branchOrPath = '']) {
    const found = await provider.path(branchOrPath, { repo });
    return { document: { path: found }, print: () => printPath(found) };
  },
};
