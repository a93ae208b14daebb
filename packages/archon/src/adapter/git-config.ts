import { readConfig, setUpstream, setWorktreeConfig } from '@coppice/git';
import { gitIn, locateWorktree, overrideCommitSettings, type Run, withRepositoryLock } from '@coppice/provider/adapter';
import type { IsolationRequest } from '../common/types.ts';

/** In the worktree's own config, since the git commands of a workflow have only that to go by. */
export async function applyIdentity({ clone, record, runId }: Run, { gitIdentity }: IsolationRequest): Promise<void> {
  const { gitDir } = locateWorktree(clone, record);
  if (!gitIdentity?.email || !gitDir) return;
  const config = await readConfig(gitIn(clone, record.path));
  const entries = (['name', 'email'] as const).flatMap((part) => {
    const value = gitIdentity[part];
    // `author.name` and its like outrank `user.name`.
    const keys = ['user', 'author', 'committer'].map((role) => `${role}.${part}`);
    return value ? keys.filter((key, index) => index === 0 || config.has(key)).map((key) => [key, value] as const) : [];
  });
  await withRepositoryLock(clone, runId, () => setWorktreeConfig(clone.git, { ...clone, gitDir }, entries));
  overrideCommitSettings(gitDir, entries);
}

/** So that a plain `git push` reaches the pull request. An upstream that the user set stays. */
export async function trackUpstream({ clone, branch, runId }: Run, remote: string): Promise<void> {
  if ((await readConfig(clone.git)).has(`branch.${branch}.merge`)) return;
  await withRepositoryLock(clone, runId, () => setUpstream(clone.git, clone.commonDir, branch, remote));
}
