import { type CreateOptions, type FinalizeOptions, type Outcome, WorktreeProvider } from 'coppice';
import { type Files, type Repo, startRun } from '../../fixtures/index.ts';

/** A whole run through the library, on `work` unless told otherwise. */
export async function deliver(
  repo: Repo,
  work: Files | ((tree: Repo) => unknown),
  { branch = 'work', from, ...options }: FinalizeOptions & Pick<CreateOptions, 'branch' | 'from'> = {},
): Promise<Outcome> {
  const run = await startRun(repo, { branch, from });
  await (typeof work === 'function' ? work(run.tree) : run.tree.write(work));
  return run.finalize(options);
}

export const apply = (repo: { path: string }, branch = 'work') =>
  new WorktreeProvider().apply(branch, { repo: repo.path });

export const diff = (repo: Repo, branch = 'work') => new WorktreeProvider().diff(branch, { repo: repo.path });

export const listDelivered = (repo: Repo) => new WorktreeProvider().listDelivered({ repo: repo.path, details: true });

/** Twenty numbered lines, with some replaced. */
export function text(edits: Record<number, string> = {}): string {
  return Array.from({ length: 20 }, (_line, at) => `${edits[at + 1] ?? `line ${at + 1}`}\n`).join('');
}
