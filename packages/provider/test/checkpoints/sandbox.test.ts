import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { checkpoint, restore } from '../../../../fixtures/checkpoints.ts';
import { inside, makeRepo, startRun, until } from '../../../../fixtures/index.ts';
import { HAS_SANDBOX, say } from '../../../../fixtures/sandbox.ts';
import { create } from '../../../../fixtures/worktrees.ts';

const LOOK = 'git log --format=%s -1; git status --short; git fsck --no-dangling';

test.runIf(HAS_SANDBOX)(
  'a sandboxed run is checkpointed and forked while its command runs, and is restored',
  async () => {
    const repo = makeRepo({ 'a.txt': 'a\n', '.gitignore': 'ready\n', '.coppice.yaml': 'setup: git status\n' });
    const run = await create(repo, 'work', { sandbox: true, detach: true });
    const work = 'echo c > c.txt; git add c.txt; git commit -qm inside; echo s > s.txt; git add s.txt; echo n > n.txt';
    const running = say(run, `${work}; touch ready; while [ -e ready ]; do sleep 0.05; done`);
    const tree = inside(run);
    await until(() => existsSync(tree.file('ready')));
    const expected = 'inside\nA  s.txt\n?? n.txt';

    expect(repo.git('log', '-1', '--format=%s', (await checkpoint(repo)).head)).toBe('inside');
    const fork = await startRun(repo, { branch: 'fork', fork: 'work' });
    expect([fork.sandboxed, await say(fork, LOOK)]).toEqual([true, expected]);
    tree.write({ ready: null });
    await running;

    await say(
      run,
      'git reset -q --hard HEAD^; git clean -fdq; git commit -q --allow-empty -m wrong; git gc -q --prune=now',
    );
    await restore(repo);
    expect(await say(run, LOOK)).toBe(expected);
    await run.restore();
    expect(await say(run, LOOK)).toBe('wrong');
    await run.restore({ to: 1 });
    for (const one of [run, fork]) {
      expect(await one.finalize()).toMatchObject({
        files: ['c.txt', 'n.txt', 's.txt'].map((path) => ({ path })),
        warnings: [],
      });
    }
  },
);
