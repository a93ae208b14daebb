import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { findLitter, freshPath, readCheckout, renewTestHome } from '../../fixtures/index.ts';
import { provider, THOROUGH } from '../../fixtures/worktrees.ts';
import { again, makeSource, runWithFault } from './scenes.ts';

/** Returns false once the run has too few steps to be killed at `step`. The second process inherits the fault. */
async function killAt(step: number): Promise<boolean> {
  await renewTestHome();
  const repo = makeSource();
  const [before, wrote] = [readCheckout(repo), freshPath('wrote')];
  const command = ['sh', '-c', `echo work > work.txt && touch '${wrote}'; echo done`];
  const started = await runWithFault(repo, `kill:${step}`, ['run', '--background', '-b', 'work', '--', ...command]);
  const waited = started.status === 0 ? await provider().wait('work', { repo: repo.path }) : undefined;
  const failure = waited ? waited.runs[0].error : JSON.parse(started.stdout).error;
  expect(failure?.code, `step ${step}`).toBe(failure ? 'RUN_KILLED' : undefined);

  await again(provider().stop('work', { repo: repo.path }));
  await provider().prune({ repo: repo.path, olderThan: 0 });
  if (existsSync(wrote)) expect(repo.show('work', 'work.txt'), `step ${step}`).toBe('work\n');
  expect(findLitter(repo).filter((item) => !/^work$|^refs\/coppice\/saved\/|\.tmp$/.test(item))).toEqual([]);
  expect((await provider().doctor({ repo: repo.path })).findings, `step ${step}`).toEqual([]);
  expect(readCheckout(repo)).toEqual(before);
  return Boolean(failure);
}

test('after SIGKILL at any step of a background run, stop delivers its work', { timeout: 3_600_000 }, async ({
  annotate,
}) => {
  const stride = THOROUGH ? 1 : 90;
  let kills = 0;
  while (await killAt((kills + 1) * stride)) kills++;
  expect(kills).toBeGreaterThan(0);
  await annotate(`${kills} kills`);
});
