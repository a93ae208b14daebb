import { rmSync, writeFileSync } from 'node:fs';
import { WorktreeProvider as Coppice } from 'coppice';
import { WorktreeProvider } from 'coppice/archon';
import { expect, test } from 'vitest';
import { requestFor } from '../../../../fixtures/archon.ts';
import { failureOf, freshPath, killAll, startAgent, until } from '../../../../fixtures/index.ts';
import { Origin } from '../../../../fixtures/remotes.ts';

const provider = (options = {}) => new WorktreeProvider(undefined, options);
const stateOf = async ({ id }) => (await new Coppice().get(id)).state;

async function createElsewhere(request, { stay = false } = {}) {
  const gate = freshPath('gate');
  if (stay) writeFileSync(gate, '');
  const agent = startAgent('archon-provider', [JSON.stringify(request), gate]);
  await (stay ? until(() => agent.output.stdout.endsWith('\n')) : agent.done);
  return { ...JSON.parse(agent.output.stdout), pid: agent.pid };
}

test('providers in one process share a worktree, and another process is refused until it is released', async () => {
  const request = requestFor(new Origin().clone());
  const envs = await Promise.all([1, 2, 3].map(() => provider().create(request)));
  expect(new Set(envs.map(({ id }) => id)).size).toBe(1);
  expect(envs.map(({ metadata }) => metadata.adopted).sort()).toEqual([false, true, true]);

  expect((await createElsewhere(request)).error).toMatchObject({
    code: 'WORKTREE_HELD',
    message: expect.stringMatching(/^Cannot adopt/),
    holder: { pid: process.pid },
  });
  await provider().release(envs[0].id);
  expect(await createElsewhere(request)).toMatchObject({ id: envs[0].id, metadata: { adopted: true } });
});

test("another process's lease is respected by every call, and ends with that process", async () => {
  const request = requestFor(new Origin().clone());
  const { id, pid } = await createElsewhere(request, { stay: true });
  const server = provider({ lease: false });
  for (const call of [
    () => server.create(request),
    () => server.adopt(id),
    () => server.destroy(id, { force: true }),
  ]) {
    expect((await failureOf(call())).code).toBe('WORKTREE_HELD');
  }

  await killAll(pid);

  expect(await server.create(request)).toMatchObject({ id, metadata: { adopted: true } });
  expect(await stateOf({ id })).toBe('idle');
});

test('the health check by which Archon reuses a worktree holds it, unless another process does', async () => {
  const request = requestFor(new Origin().clone());
  const { id, pid } = await createElsewhere(request, { stay: true });
  expect(await provider().healthCheck(id)).toBe(true);
  expect((await new Coppice().get(id)).holder.pid).toBe(pid);
  await killAll(pid);
  for (const options of [{ lease: false }, { exclusive: true }]) await provider(options).healthCheck(id);
  expect(await stateOf({ id })).toBe('idle');

  expect(await provider().healthCheck(id)).toBe(true);

  expect((await createElsewhere(request)).error).toMatchObject({ code: 'WORKTREE_HELD', holder: { pid: process.pid } });
  expect((await provider().create(request)).metadata.adopted).toBe(true);
  expect((await provider().destroy(id)).worktreeRemoved).toBe(true);
});

test('an exclusive provider refuses within the process too, until release', async () => {
  const request = requestFor(new Origin().clone());
  const exclusive = provider({ exclusive: true });
  const results = await Promise.allSettled([exclusive.create(request), exclusive.create(request)]);
  expect(results.map(({ status }) => status).sort()).toEqual(['fulfilled', 'rejected']);
  const { id } = results.find(({ status }) => status === 'fulfilled').value;
  expect((await failureOf(provider().create(request))).code).toBe('WORKTREE_HELD');
  expect((await failureOf(provider().destroy(id))).code).toBe('WORKTREE_HELD');

  await exclusive.release(id);

  expect((await exclusive.create(request)).metadata.adopted).toBe(true);
  expect((await exclusive.destroy(id)).worktreeRemoved).toBe(true);
});

test('a default prune leaves the worktrees of processes that exited or were killed', async () => {
  const repo = new Origin().clone();
  const exited = await createElsewhere(requestFor(repo, { identifier: 'exited' }));
  const killed = await createElsewhere(requestFor(repo, { identifier: 'killed' }), { stay: true });
  await killAll(killed.pid);

  expect((await new Coppice().prune({ repo: repo.path })).removed).toEqual([]);
  expect([await stateOf(exited), await stateOf(killed)]).toEqual(['idle', 'idle']);
});

test('a held worktree whose folder was deleted is made anew, at the base', async () => {
  const origin = new Origin();
  const repo = origin.clone();
  repo.commit({ 'local.txt': '' });
  const { id } = await provider().create(requestFor(repo));
  rmSync(id, { recursive: true });

  expect(await provider().create(requestFor(repo))).toMatchObject({ id, metadata: { adopted: false } });
  expect(repo.rev('archon/task-x')).toBe(origin.bare.rev('main'));
});
