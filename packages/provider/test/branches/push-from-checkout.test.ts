import { chmodSync } from 'node:fs';
import { expect, test } from 'vitest';
import { failureOf, freshPath, inside, makeRepo, Repo } from '../../../../fixtures/index.ts';
import { create, provider } from '../../../../fixtures/worktrees.ts';

test('a push from a linked worktree goes to its remote, and only past its hook', async () => {
  const origin = makeRepo().clone('--bare');
  const [fork, repo, linked] = [origin.clone('--bare'), origin.clone(), new Repo(freshPath())];
  const hooks = new Repo(freshPath()).write({ 'pre-push': '#!/bin/sh\necho not today; exit 1\n' });
  chmodSync(hooks.file('pre-push'), 0o755);
  repo.git('remote', 'add', 'fork', fork.path);
  repo.git('config', 'extensions.worktreeConfig', 'true');
  repo.git('worktree', 'add', '-q', linked.path);
  linked.git('config', '--worktree', 'remote.pushDefault', 'fork');
  linked.git('config', '--worktree', 'core.hooksPath', hooks.path);
  const worktree = await create(linked);
  inside(worktree).write({ x: 'x\n' });

  const error = await failureOf(worktree.finalize({ push: true }));
  expect(error).toMatchObject({ code: 'PUSH_FAILED', remote: 'fork', message: expect.stringContaining('not today') });

  hooks.write({ 'pre-push': null });
  await provider().finalize('work', { repo: linked.path, push: true });
  expect([fork.rev('work'), origin.refs('refs')]).toEqual([repo.rev('work'), ['refs/heads/main']]);
});
