import { readConfig, setUpstream, setWorktreeConfig } from '@coppice/git';
import {
  type GitIdentity,
  gitIn,
  locateWorktree,
  overrideCommitSettings,
  type Run,
  saveRecord,
  withRepositoryLock,
} from '@coppice/store';

export interface WorktreeSetup {
  /** The branch is that of a pull request from the repository itself, so its settings are not read. */
  pullRequest?: boolean;
  /** The remote that a plain `git push` is to reach. An upstream that the user set stays. */
  upstream?: string | undefined;
  /** The author and committer in this worktree alone. */
  identity?: Partial<GitIdentity> | undefined;
}

/** Writes to git's config, since the client's git commands may not have the run's environment. */
export async function configureWorktree(run: Run, { pullRequest, upstream, identity }: WorktreeSetup): Promise<void> {
  const { clone, branch, runId } = run;
  if (pullRequest) saveRecord(run, { pullRequest });
  if (upstream && !(await readConfig(clone.git)).has(`branch.${branch}.merge`))
    await withRepositoryLock(clone, runId, () => setUpstream(clone.git, clone.commonDir, branch, upstream));
  if (identity?.email) await setIdentity(run, identity);
}

async function setIdentity({ clone, record, runId }: Run, identity: Partial<GitIdentity>): Promise<void> {
  const { gitDir } = locateWorktree(clone, record);
  if (!gitDir) return;
  const config = await readConfig(gitIn(clone, record.path));
  const entries = (['name', 'email'] as const).flatMap((part) => {
    const value = identity[part];
    // `author.name` and its like outrank `user.name`.
    const keys = ['user', 'author', 'committer'].map((role) => `${role}.${part}`);
    return value ? keys.filter((key, index) => index === 0 || config.has(key)).map((key) => [key, value] as const) : [];
  });
  await withRepositoryLock(clone, runId, () => setWorktreeConfig(clone.git, { ...clone, gitDir }, entries));
  overrideCommitSettings(gitDir, entries);
}
