import { existsSync } from 'node:fs';
import { WorktreeProvider as Coppice } from 'coppice';
import { expect, test } from 'vitest';
import { executeWorkflow, makeDeps } from '../../../../fixtures/agents/archon-executor.mjs';
import { requestFor } from '../../../../fixtures/archon.ts';
import { failureOf, isAlive, PROJECT } from '../../../../fixtures/index.ts';
import { Origin } from '../../../../fixtures/remotes.ts';

// Wrapping changes every provider of its module, and test files share modules. So this file loads a copy of its own.
const { holdDuringWorkflows, WorktreeProvider } = await import(`${PROJECT}dist/archon.js?wrapped`);

const execute = holdDuringWorkflows(executeWorkflow);

const runIn = (folder, workflow, deps = makeDeps(), options = {}) =>
  execute(deps, null, 'conversation', folder, workflow, 'message', 'row', options);

const stateOf = async (id) => (await new Coppice().get(id)).state;

async function setUp(options = {}) {
  const repo = new Origin({ '.coppice.yaml': 'ports: [PORT]' }).clone();
  const provider = new WorktreeProvider(undefined, options);
  const { id, branchName: branch } = await provider.create(requestFor(repo));
  return { repo, provider, id, branch };
}

test('a worktree is held while a workflow runs in it, and is free before and after', async () => {
  const { repo, provider, id, branch } = await setUp();
  expect(await provider.healthCheck(id)).toBe(true);
  expect(await stateOf(id)).toBe('idle');

  await runIn(id, async () => {
    await provider.release(id);
    expect((await provider.create(requestFor(repo))).id).toBe(id);
    expect((await failureOf(new Coppice().create({ repo: repo.path, branch }))).code).toBe('WORKTREE_HELD');
    expect((await failureOf(provider.destroy(id, { force: true }))).code).toBe('WORKTREE_HELD');
    expect((await new Coppice().prune({ repo: repo.path, olderThan: 0 })).removed).toEqual([]);
  });

  expect(await stateOf(id)).toBe('idle');
  // As Archon does when a project is deleted.
  repo.git('worktree', 'remove', id);
  expect(existsSync(id)).toBe(false);
});

test("a workflow gets its run's variables over Archon's, and its processes end with it, also if it fails", async () => {
  const { id } = await setUp();
  const step =
    'test -d "$TMPDIR"; sleep 600 >/dev/null 2>&1 & echo $! $PORT $COPPICE_PORT_BASE $COPPICE_WORKTREE $OWN; exit 1';

  const { stdout } = await runIn(id, step, makeDeps({ PORT: '3000', OWN: 'kept' })).catch((error) => error);

  const [pid, port, base, ...rest] = stdout.trim().split(' ');
  expect([port, ...rest]).toEqual([base, id, 'kept']);
  expect(isAlive(Number(pid))).toBe(false);
  expect(await stateOf(id)).toBe('idle');
});

test("a sub-workflow shares its parent's run in the same worktree, and has its own in another", async () => {
  const { repo, provider, id } = await setUp();
  const other = await provider.create(requestFor(repo, { identifier: 'child' }));
  const variables = (_deps, envVars) => envVars;

  await runIn(id, async (deps, parent) => {
    expect(await runIn(id, variables, deps)).toEqual(parent);
    expect(await stateOf(id)).toBe('held');
    const child = await runIn(other.id, variables, deps);
    for (const name of ['PORT', 'TMPDIR', 'COPPICE_RUN_ID']) expect(child[name]).not.toBe(parent[name]);
    expect(await runIn(repo.path, variables, deps)).toEqual({});
  });
});

test('a resume in a worktree that another run holds is refused and marked as failed, unless that run started it', async () => {
  const { repo, id, branch } = await setUp();
  const other = await new Coppice().create({ repo: repo.path, branch });
  const deps = makeDeps();

  const error = await failureOf(runIn(id, 'touch ran', deps, { preCreatedRun: { id: 'resumed' } }));

  expect(error).toMatchObject({ code: 'WORKTREE_HELD', message: expect.stringMatching(/^Cannot adopt/) });
  expect([deps.failed, existsSync(`${id}/ran`)]).toEqual([['resumed'], false]);
  process.env.COPPICE_RUN_ID = other.runId;
  expect(await runIn(id, 'echo $COPPICE_RUN_ID')).toBe(other.runId);
  delete process.env.COPPICE_RUN_ID;
  await other.release();
});

test('a provider that is told to keep its lease still has it after a workflow', async () => {
  const { provider, id } = await setUp({ lease: true });

  expect(await runIn(id, 'echo $COPPICE_WORKTREE')).toBe(id);

  expect(await stateOf(id)).toBe('held');
  expect((await provider.destroy(id)).worktreeRemoved).toBe(true);
});

test('a function with other arguments than executeWorkflow is refused', async () => {
  expect((await failureOf(execute({ cwd: '/' }))).code).toBe('INVALID_ARGUMENT');
});
