import { join } from 'node:path';
import type { Pruned, PruneEntry, PruneOptions } from 'coppice';
import { expect } from 'vitest';
import { type Repo, readCheckout, readFiles, sandbox } from '../../fixtures/index.ts';
import { provider } from './helpers.ts';

/** First tries a dry run, which must change nothing and decide the same. */
export async function prune(repo: Repo, options: PruneOptions = {}): Promise<Pruned> {
  const everything = () => [readFiles(repo.file('.git')), readFiles(join(sandbox().coppiceHome, 'worktrees'))];
  const decisions = ({ removed, kept }: Pruned) =>
    [removed, kept].map((rows) =>
      rows.map(({ path, branch, reason }) => [path, branch, reason.replace(/\d+s\b|\S*index-\S*/g, '')]),
    );
  const [before, checkout] = [everything(), readCheckout(repo)];
  const dry = await provider().prune({ repo: repo.path, ...options, dryRun: true });
  expect(everything()).toEqual(before);
  const real = await provider().prune({ repo: repo.path, ...options });
  expect(decisions(real)).toEqual(decisions(dry));
  expect(readCheckout(repo)).toEqual(checkout);
  return real;
}

export const branches = (rows: PruneEntry[]) => rows.flatMap(({ branch }) => branch ?? []).sort();
