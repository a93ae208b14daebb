import { readFileSync } from 'node:fs';
import { type RunEvent, WorktreeProvider } from 'coppice';
import { expect, test } from 'vitest';
import { startEngine } from '../../../../fixtures/engines.ts';
import {
  Barrier,
  failureOf,
  findLitter,
  freshPath,
  inside,
  isAlive,
  killAll,
  makeRepo,
  startRun,
  until,
  untilRecorded,
} from '../../../../fixtures/index.ts';
import { ask, HAS_SANDBOX, listSandboxProcesses, say, serve } from '../../../../fixtures/sandbox.ts';
import { create, provider } from '../../../../fixtures/worktrees.ts';

const codeOf = async (call: Promise<unknown>) => (await failureOf(call)).code;

test('after its engine is killed, two others attach at once to the same run, whose agent goes on', async () => {
  const repo = makeRepo({ 'src/a.txt': 'a\n' }).write({ 'src/a.txt': 'dirty\n' });
  const [agent, gate, outputFile] = [new Barrier(), new Barrier(), freshPath()];
  const options = {
    repo: 'src',
    branch: 'work',
    ports: ['PORT'],
    identity: { name: 'Bot', email: 'bot@example.com' },
    metadata: { job: 1 },
  };
  const script = `${agent.script}; echo still here; echo late > late.txt`;
  const first = startEngine(repo, ['create', options], ['exec', 'sh', ['-c', script], { outputFile }]);
  const created = await first.result(0);
  const [agentPid] = await agent.reached();
  await untilRecorded(repo.file('.git/coppice/leases'), agentPid);
  await killAll(first.pid);

  const { runId } = created;
  const other = startEngine(repo, ['barrier', gate.path], ['attach', 'work', { runId }], ['waitForCommands']);
  await gate.reached();
  gate.open();
  const run = await provider().attach(created.path, { runId });
  expect([JSON.parse(JSON.stringify(run)), await other.result(1)]).toEqual([created, created]);
  expect(created).toMatchObject({ repo: repo.path, metadata: { job: 1 }, replayed: [{ path: 'src/a.txt' }] });
  expect(await say(run, 'echo $PORT $PWD; git var GIT_AUTHOR_IDENT')).toContain(
    `${created.env.PORT} ${created.cwd}\nBot <`,
  );
  expect(isAlive(agentPid)).toBe(true);

  const waiting = run.waitForCommands().then(() => readFileSync(outputFile, 'utf8'));
  agent.open();
  expect(await waiting).toBe('still here\n');
  await other.result(2);
  await killAll(other.pid);
  expect(await codeOf(create(repo))).toBe('WORKTREE_HELD');
  expect((await run.finalize()).files).toEqual([{ path: 'src/late.txt', status: 'added' }]);
  expect(await codeOf(provider().attach('work', { repo: repo.path, runId }))).toBe('WORKTREE_ENDED');
  expect(findLitter(repo)).toEqual(['work']);
});

test("a live holder keeps its handle, honours another's sidecars, and leaves the run to it when disposed", async () => {
  const repo = makeRepo();
  const first = await create(repo);
  const { runId } = first;
  const gate = new Barrier();
  const other = startEngine(
    repo,
    ['attach', 'work', { runId }],
    ['writeSidecar', 'theirs.md', 'x'],
    ['barrier', gate.path],
    ['finalize'],
  );
  await gate.reached();
  await first.writeSidecar('ours.md', 'y');
  const server = Number(await say(first, 'touch work.txt; sleep 600 >/dev/null 2>&1 & echo $!'));
  await first[Symbol.asyncDispose]();
  expect(await provider().get('work', { repo: repo.path })).toMatchObject({
    state: 'held',
    holder: { pid: other.pid },
  });
  expect(isAlive(server)).toBe(true);

  gate.open();
  const outcome = await other.result(3);
  expect(outcome).toMatchObject({ files: [{ path: 'work.txt' }], endedProcesses: [{ pid: server }] });
  expect(await first.finalize()).toEqual(outcome);
});

test('a stale id is refused, an abort reaches every handle, and a disposed attachment changes nothing', async () => {
  const repo = makeRepo();
  const attach = (runId: string) => provider().attach('work', { repo: repo.path, runId });
  const old = await create(repo);
  await old.release();
  expect(await codeOf(attach(old.runId))).toBe('WORKTREE_ENDED');
  const run = await startRun(repo);
  expect(await Promise.all([old.runId, '../x', undefined].map((id) => codeOf(attach(id))))).toEqual([
    'LEASE_LOST',
    'LEASE_LOST',
    'INVALID_ARGUMENT',
  ]);

  const second = await attach(run.runId);
  second.abort('off course');
  await second[Symbol.asyncDispose]();
  expect(await codeOf(second.exec('true'))).toBe('WORKTREE_ENDED');
  expect(await say(run, 'echo held')).toBe('held');
  expect(await failureOf(run.finalize())).toMatchObject({ code: 'FINALIZE_FAILED', reason: 'off course' });
});

test('an abandoned run is held again, with a warning if its ports have gone to another', async () => {
  const repo = makeRepo();
  const first = startEngine(repo, ['create', { branch: 'work' }]);
  const { runId, env, path } = await first.result(0);
  await killAll(first.pid);
  inside({ path }).write({ 'new.txt': 'n\n' });
  const from = Number(env.COPPICE_PORT_BASE);
  await new WorktreeProvider({ config: { portRange: { from, to: from + 9 } } }).create({
    repo: repo.path,
    detach: true,
  });

  const run = await provider().attach('work', { repo: repo.path, runId });
  expect(run.warnings).toEqual([expect.stringContaining('another was given some of its ports')]);
  expect((await provider().get('work', { repo: repo.path })).state).toBe('held');
  await run[Symbol.asyncDispose]();
  expect((await provider().get('work', { repo: repo.path })).state).toBe('abandoned');
  expect((await (await provider().attach('work', { repo: repo.path, runId })).finalize()).files).toHaveLength(1);
});

test.skipIf(!HAS_SANDBOX)(
  'an attached handle is in the same sandbox, and keeps it when the first engine dies',
  async () => {
    const repo = makeRepo();
    const first = startEngine(
      repo,
      ['create', { branch: 'work', sandbox: true }],
      ['exec', 'sh', ['-c', serve(14300, 'first')]],
    );
    const { runId } = await first.result(0);
    await first.result(1);
    const run = await provider().attach('work', { repo: repo.path, runId });
    await killAll(first.pid);

    expect(await say(run, `touch new.txt; git add .; git commit -qm work; ${ask(14300)}`)).toBe('first');
    expect(await run.finalize()).toMatchObject({ autoCommitted: false, files: [{ path: 'new.txt' }] });
    await until(() => listSandboxProcesses().length === 0);
  },
);

test("one callback gets a run's life, and its metadata comes back everywhere", async () => {
  const repo = makeRepo();
  const [events, options, metadata] = [[] as RunEvent[], { repo: repo.path }, { job: { id: 7, tags: ['a'] } }];
  const onEvent = (event: RunEvent) => {
    events.push(event);
    throw new Error('the dashboard is down');
  };
  const watched = new WorktreeProvider({ onEvent });
  const first = await watched.create({ ...options, branch: 'work', metadata, ttl: '1h' });
  await first.exec('sh', ['-c', 'touch new.txt; exit 3'], { reject: false });
  await first.renew();
  const lists = [
    await watched.list(options),
    (await watched.status(options)).runs,
    [await watched.whoami({ repo: first.path })],
  ];
  await (await watched.attach('work', { ...options, runId: first.runId })).release();
  await until(() => first.signal.aborted);
  const second = await watched.adopt('work', options);
  second.abort('stop');
  await failureOf(second.finalize());
  await watched.finalize('work', options);
  lists.push(await watched.listDelivered(options), (await watched.status(options)).runs);

  expect(lists).toMatchObject(Array(5).fill([{ metadata }]));
  // The heartbeat may notice before the ending is over.
  expect(events.filter(({ type }) => type === 'lease-lost')).toMatchObject([{ runId: first.runId }]);
  expect(events.filter(({ type }) => type !== 'lease-lost')).toMatchObject(
    [
      { type: 'created', adopted: false, runId: first.runId },
      { type: 'command-started', command: ['sh', '-c', expect.any(String)] },
      { type: 'command-ended', exitCode: 3, error: null },
      { type: 'renewed' },
      { type: 'attached' },
      { type: 'released', runId: first.runId },
      { type: 'checkpointed', runId: first.runId, result: { reason: 'adoption' } },
      { type: 'created', adopted: true, runId: second.runId },
      { type: 'aborted', reason: 'stop' },
      { type: 'ending-failed', error: { code: 'FINALIZE_FAILED' } },
      { type: 'finalized', result: { files: [{ path: 'new.txt' }] } },
    ].map((event) => ({ ...event, branch: 'work', repo: repo.path, metadata })),
  );
  for (const bad of [[], 'text', null, { big: 'x'.repeat(70_000) }, { n: 1n }])
    expect(await codeOf(create(repo, 'bad', { metadata: bad as never }))).toBe('INVALID_ARGUMENT');
});
