import { readdirSync, utimesSync } from 'node:fs';
import { expect, test } from 'vitest';
import { startEngine } from '../../../../fixtures/engines.ts';
import {
  Barrier,
  coppiceJson,
  failureOf,
  findLitter,
  inside,
  isAlive,
  killAll,
  makeRepo,
  until,
} from '../../../../fixtures/index.ts';
import { Origin } from '../../../../fixtures/remotes.ts';
import { create, daysAgo, provider, released } from '../../../../fixtures/worktrees.ts';

test('creates with one key race to one run, on which every handle works, and a late one starts nothing', async () => {
  const repo = makeRepo({ '.coppice.yaml': 'setup: echo once >> "$COPPICE_STATE_DIR/setups"\n' });
  const options = { repo: repo.path, key: 'job/1', ttl: '1h' };
  const gate = new Barrier();
  const other = startEngine(repo, ['barrier', gate.path], ['create', options]);
  await gate.reached();
  gate.open();
  const runs = await Promise.all([1, 2, 3].map(() => provider().create(options)));
  const { runId, branch } = await other.result(1);

  for (const run of runs) {
    expect(run).toMatchObject({ runId, branch, adopted: false });
    expect((await run.exec('sh', ['-c', 'cat "$COPPICE_STATE_DIR/setups"; touch new.txt'])).stdout).toBe('once\n');
  }
  expect((await coppiceJson(repo, 'create', '--key', 'job/1')).json.runId).toBe(runId);
  for (const different of [{ branch: 'other' }, { sandbox: true }])
    expect((await failureOf(provider().create({ ...options, ...different }))).code).toBe('INVALID_ARGUMENT');
  const outcomes = await Promise.all(runs.map((run) => run.finalize()));
  expect(outcomes[0]).toMatchObject({ branch, autoCommitted: true, warnings: [] });
  expect(outcomes).toEqual(Array(3).fill(outcomes[0]));
  expect(await failureOf(provider().create(options))).toMatchObject({ code: 'WORKTREE_ENDED', runId, branch });
  expect(findLitter(repo)).toEqual([branch]);

  const folders = ['keys', 'outcomes'].map((name) => repo.file(`.git/coppice/${name}`));
  await provider().prune({ repo: repo.path });
  for (const folder of folders) utimesSync(`${folder}/${readdirSync(folder)[0]}`, daysAgo(8), daysAgo(8));
  await provider().prune({ repo: repo.path });
  expect(folders.flatMap((folder) => readdirSync(folder))).toEqual([]);
});

test.for(['new', 'adopted'])('a retry replaces a try that died in the setup of a worktree that is %s', async (kind) => {
  const repo = makeRepo();
  if (kind === 'adopted') await released(repo, 'work', (tree) => tree.write({ 'earlier.txt': 'e\n' }));
  const setup = new Barrier();
  repo.write({ '.coppice.yaml': JSON.stringify({ install: { inputs: ['a.txt'], run: setup.script } }) });
  const first = startEngine(repo, ['create', { key: 'k', branch: 'work' }]);
  const [setupPid] = await setup.reached();
  const { runId } = await provider().get('work', { repo: repo.path });
  expect((await failureOf(provider().attach('work', { repo: repo.path, runId }))).code).toBe('WORKTREE_HELD');
  repo.write({ '.coppice.yaml': null });
  const retry = create(repo, 'work', { key: 'k' });
  await killAll(first.pid);

  const run = await retry;
  expect([run.adopted, isAlive(setupPid)]).toEqual([kind === 'adopted', false]);
  expect((await run.finalize()).files).toHaveLength(kind === 'adopted' ? 1 : 0);
});

test('a repeated ending waits for the first, and returns its result by branch or by path', async () => {
  const teardown = new Barrier();
  const repo = makeRepo({ '.coppice.yaml': JSON.stringify({ teardown: teardown.script }) });
  const first = startEngine(
    repo,
    ['create', { branch: 'work', ttl: '1h' }],
    ['exec', 'touch', ['new.txt']],
    ['finalize'],
  );
  const { runId, path } = await first.result(0);
  await teardown.reached();
  const options = { repo: repo.path, runId };
  const repeated = provider().finalize('work', {
    ...options,
    onProgress: ({ step }) => step === 'wait' && teardown.open(),
  });

  const outcome = await first.result(2);
  expect([await repeated, await provider().finalize(path, { runId })]).toEqual([outcome, outcome]);
  const next = await create(repo);
  expect((await coppiceJson(repo, 'finalize', 'work', '--run-id', runId)).json).toEqual(outcome);
  expect((await failureOf(provider().discard('work', options))).code).toBe('WORKTREE_HELD');

  const again = { repo: repo.path, runId: next.runId };
  await next.exec('sh', ['-c', 'touch more.txt; sleep 600 >/dev/null 2>&1 &']);
  expect(await next.release()).toEqual(await provider().release('work', again));
  const lapsed = await create(repo, 'work', { ttl: 0 });
  expect(await provider().release('work', again)).toEqual(await next.release());
  await lapsed.renew('1h');
  again.runId = lapsed.runId;
  const discards = await Promise.all([1, 2].map(() => provider().discard('work', again)));
  expect(discards[0].savedRef).not.toBeNull();
  expect([discards[1], await provider().discard('work', again)]).toEqual([discards[0], discards[0]]);
  expect(repo.rev('work')).toBe(outcome.commit);
});

test('a finalize whose push failed is repeated until the push is made', async () => {
  const origin = new Origin();
  const repo = origin.clone();
  const run = await create(repo, 'work', { detach: true });
  inside(run).write({ 'new.txt': 'n\n' });
  const options = { repo: repo.path, runId: run.runId, push: true };
  repo.git('config', 'remote.origin.pushurl', `${origin.bare.path}-away`);
  for (const _try of [1, 2]) expect((await failureOf(provider().finalize('work', options))).code).toBe('PUSH_FAILED');
  repo.git('config', '--unset', 'remote.origin.pushurl');

  const outcome = await provider().finalize('work', options);
  expect([outcome.pushedTo, origin.bare.rev('work')]).toEqual(['origin', outcome.commit]);
  repo.git('remote', 'remove', 'origin');
  expect(await provider().finalize('work', options)).toEqual(outcome);
});

test('a ttl is renewed from any process, also once it has passed, until the worktree is taken', async () => {
  const repo = makeRepo();
  const get = () => provider().get('work', { repo: repo.path });
  const run = await create(repo, 'work', { ttl: 0 });
  expect((await get()).state).toBe('idle');
  const { json } = await coppiceJson(repo, 'renew', 'work', '--ttl', '2h', '--run-id', run.runId);
  await run.exec('true');
  expect(await get()).toMatchObject({ state: 'held', expiresAt: json.expiresAt });
  expect(Date.parse((await run.renew()).expiresAt) - Date.now()).toBeGreaterThan(3_600_000);

  await provider().attach('work', { repo: repo.path, runId: run.runId });
  await run.renew('1ms');
  await until(async () => (await get()).state === 'idle');
  const next = await create(repo);
  const failures = await Promise.all(
    [run.renew(), provider().renew('work', { repo: repo.path, runId: run.runId }), next.renew()].map(failureOf),
  );
  expect(failures.map(({ code }) => code)).toEqual(['LEASE_LOST', 'LEASE_LOST', 'INVALID_ARGUMENT']);
  await next.discard();
});
