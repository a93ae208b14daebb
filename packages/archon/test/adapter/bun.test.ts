// The adapter in processes like Archon's own, under Bun.
import { existsSync, writeFileSync } from 'node:fs';
import { WorktreeProvider as Coppice } from 'coppice';
import { WorktreeProvider } from 'coppice/archon';
import { expect, test } from 'vitest';
import { requestFor, startHost } from '../../../../fixtures/archon.ts';
import { Barrier, freshPath, killAll, until } from '../../../../fixtures/index.ts';
import { Origin } from '../../../../fixtures/remotes.ts';

const SETTINGS = { '.coppice.yaml': 'ports: [PORT]\ncopyFiles: [local]', '.gitignore': 'local/\nout/' };
const SHOW_RUN = 'test "$PORT" -eq "$COPPICE_PORT_BASE"; test -d "$TMPDIR"; echo $COPPICE_RUN_ID';
const onlyWorktree = async (repo) => (await new Coppice().list({ repo: repo.path }))[0];

async function resultOf({ done }) {
  const { status, stdout, stderr } = await done;
  expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
  return JSON.parse(stdout);
}

test('the adapter creates, runs, reuses, lists and destroys under Bun, and saves the work', async () => {
  const repo = new Origin(SETTINGS).clone().write({ 'local/key': 'copied' });
  const job = { request: requestFor(repo), wrap: true };
  const first = await resultOf(
    startHost('command', { ...job, step: `cp local/key work; mkdir out; touch out/o; ${SHOW_RUN}` }),
  );
  const destroy = { force: true, branchName: first.branchName };

  const second = await resultOf(startHost('command', { ...job, reuse: first.id, step: SHOW_RUN, destroy }));

  expect(second).toMatchObject({ listed: [first.id], destroyed: { worktreeRemoved: true, branchDeleted: true } });
  expect(second.output).not.toBe(first.output);
  expect(existsSync(first.id)).toBe(false);
  const saved = repo.git('for-each-ref', '--format=%(refname)', 'refs/coppice/saved').trim();
  expect(repo.show(saved, 'work')).toBe('copied');
});

test('the worktree of a server that is killed during a workflow stays for a resume', async () => {
  const repo = new Origin().clone();
  const barrier = new Barrier();
  const server = startHost('server', { request: requestFor(repo), wrap: true, step: barrier.script });
  await barrier.reached();

  await killAll(server.pid);

  barrier.open();
  expect((await new Coppice().prune({ repo: repo.path })).removed).toEqual([]);
  expect((await onlyWorktree(repo)).state).toBe('idle');
});

test("with the provider alone, the command's workflow gets its variables in a new and in a reused worktree", async () => {
  const settings = `${SETTINGS['.coppice.yaml']}\nenv: { DATABASE_URL: project }`;
  delete process.env.DATABASE_URL;
  const request = requestFor(new Origin({ '.coppice.yaml': settings }).clone());
  const job = { request, step: `test -z "$DATABASE_URL"; ${SHOW_RUN}` };

  const first = await resultOf(startHost('command', job));
  const second = await resultOf(startHost('command', { ...job, reuse: first.id }));

  expect(second.output).not.toBe(first.output);
});

test('with the provider alone, the server warns, and holds a worktree for a step however late that starts', async () => {
  const repo = new Origin().clone();
  const [barrier, start, gate] = [new Barrier(), freshPath('start'), freshPath('gate')];
  writeFileSync(gate, '');
  const step = `${barrier.script}; sleep 600 >/dev/null 2>&1 &`;
  const server = startHost('server', { request: requestFor(repo), step, start, gate });
  const isServers = async () => (await onlyWorktree(repo))?.holder?.command === "Archon's server";
  await expect.poll(async () => (await onlyWorktree(repo))?.state, { interval: 200 }).toBe('idle');

  writeFileSync(start, '');
  await barrier.reached();

  await expect.poll(isServers, { interval: 200 }).toBe(true);
  expect(repo.git('worktree', 'list', '--porcelain')).not.toContain('locked');
  barrier.open();
  await until(() => server.output.stdout.endsWith('\n'));
  const { id, warnings } = JSON.parse(server.output.stdout);
  expect(warnings).toEqual([expect.stringContaining('holdDuringWorkflows')]);
  // Neither the server nor what its step left running is in the way.
  expect((await new WorktreeProvider().destroy(id)).worktreeRemoved).toBe(true);
  expect(server.child.exitCode).toBe(null);
});
