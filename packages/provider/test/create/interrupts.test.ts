import { expect, test } from 'vitest';
import { beforeGit } from '../../../../fixtures/git-wrapper.ts';
import { Barrier, findLitter, makeRepo, startCoppice } from '../../../../fixtures/index.ts';

test.for(['rev-parse', 'read-tree', 'worktree'])('Ctrl-C ends a create whose git %s is stopped', async (command) => {
  const repo = makeRepo();
  const barrier = new Barrier();
  beforeGit(command, `echo $$ >> '${barrier.path}.arrived'; kill -STOP $$`);
  const started = startCoppice(repo, ['create']);
  await barrier.reached();
  process.kill(started.pid, 'SIGINT');
  expect((await started.done).status).toBe(130);
  expect(findLitter(repo)).toEqual([]);
});
