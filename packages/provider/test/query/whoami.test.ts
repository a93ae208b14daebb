import { WorktreeProvider } from 'coppice';
import { expect, test } from 'vitest';
import { coppiceJson, makeRepo, startRun } from '../../../../fixtures/index.ts';
import { COPPICE } from '../../../../fixtures/runtime.ts';

test('whoami answers from a nested repository, after git clean and with no variable at all', async () => {
  const repo = makeRepo();
  const run = await startRun(repo, { ports: ['PORT'], task: 'issue-7' });
  const script = `git clean -qffdx; git init -q src/nested; cd src/nested; env -i ${COPPICE} whoami --json`;
  const { env } = run;
  const base = Number(env.PORT);
  expect(JSON.parse((await run.exec('sh', ['-ec', script])).stdout)).toEqual({
    runId: run.runId,
    branch: 'work',
    path: run.path,
    repo: repo.path,
    state: 'held',
    holder: expect.objectContaining({ pid: process.pid }),
    task: 'issue-7',
    stateDir: env.COPPICE_STATE_DIR,
    taskDir: env.COPPICE_TASK_DIR,
    tmpDir: env.TMPDIR,
    ports: { base, count: 10, named: { PORT: base } },
    pane: null,
    metadata: {},
    sandboxed: false,
    published: [],
  });
});

test('whoami trusts the folder over the variables, and falls back on them outside any worktree', async () => {
  const repo = makeRepo();
  const [one, other] = [await startRun(repo), await startRun(repo, { branch: 'other' })];
  const askIn = async (cwd) => (await one.exec('sh', ['-c', `${COPPICE} whoami`], { cwd })).stdout;
  expect(await askIn(other.path)).toMatch(new RegExp(`^run +${other.runId}\nbranch +other\n`));
  expect(await askIn(one.env.TMPDIR)).toContain(one.runId);

  await other.release();
  expect(await new WorktreeProvider().whoami({ repo: other.path })).toMatchObject({ state: 'idle', ports: null });
  expect(await coppiceJson(repo, 'whoami')).toMatchObject({ status: 1, json: { error: { code: 'NOT_A_WORKTREE' } } });
});
