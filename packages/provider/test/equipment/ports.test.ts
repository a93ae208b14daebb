import { networkInterfaces } from 'node:os';
import { WorktreeProvider } from 'coppice';
import { expect, test } from 'vitest';
import {
  coppice,
  coppiceJson,
  failureOf,
  findLitter,
  freshPath,
  inside,
  killAll,
  makeRepo,
  startLiveRun,
  startRun,
  testHome,
} from '../../../../fixtures/index.ts';
import { COPPICE, claimPortRange, listenOn } from '../../../../fixtures/runtime.ts';

const baseOf = ({ env }) => Number(env.COPPICE_PORT_BASE);

/** Confines every clone of this test to so many blocks. */
async function confine(blocks) {
  const portRange = await claimPortRange(blocks);
  inside({ path: testHome().coppiceHome }).write({ 'config.yaml': JSON.stringify({ portRange }) });
  return portRange;
}

const isFull = async (repo) => (await failureOf(startRun(repo, { branch: 'other' }))).code === 'NO_FREE_PORTS';

test('runs that start together in several clones and homes get disjoint blocks', async () => {
  delete process.env.COPPICE_RUNTIME_DIR;
  const portRange = await claimPortRange(6);
  const creates = [makeRepo(), makeRepo(), makeRepo()].flatMap(({ path }) => {
    const provider = new WorktreeProvider({ home: freshPath('home'), config: { portRange } });
    return [provider.create({ repo: path }), provider.create({ repo: path })];
  });
  const runs = await Promise.all(creates);
  const offsets = runs.map((run) => baseOf(run) - portRange.from).sort();
  await Promise.all(runs.map((run) => run.discard()));
  expect(offsets).toEqual([0, 10, 20, 30, 40, 50]);
});

test('named ports come from the block in order, and the block grows to hold them', async () => {
  const repo = makeRepo({ '.coppice.yaml': 'ports: [PORT, DB_PORT]\n' });
  const { json } = await coppiceJson(repo, 'create', '--port', 'DEBUG_PORT');
  const base = baseOf(json);
  expect(json.env).toMatchObject({
    COPPICE_PORT_COUNT: '10',
    PORT: `${base}`,
    DB_PORT: `${base + 1}`,
    DEBUG_PORT: `${base + 2}`,
  });
  expect(json.env).not.toHaveProperty('HOME');

  const many = await startRun(repo, { ports: Array.from({ length: 9 }, (_, at) => `P${at}`) });
  expect(many.env).toMatchObject({ COPPICE_PORT_COUNT: '20', P8: `${baseOf(many) + 10}`, HOME: testHome().home });
});

const HAS_IPV6 = Object.values(networkInterfaces()).some((own) => own.some(({ address }) => address === '::1'));

test.for(['127.0.0.1', '::1'])(
  'a block in which another program listens on %s is passed over',
  async (host, { skip }) => {
    skip(host === '::1' && !HAS_IPV6, 'this machine has no IPv6');
    const { from } = await confine(2);
    await listenOn(from + 7, host);
    const repo = makeRepo();
    expect(baseOf(await startRun(repo))).toBe(from + 10);
    const empty = makeRepo();
    expect(await isFull(empty)).toBe(true);
    expect(empty.branches()).toEqual(['main']);
  },
);

test('a large block excludes the small ones in it', async () => {
  await confine(2);
  await startRun(makeRepo({ '.coppice.yaml': 'portCount: 15\n' }));
  expect(await isFull(makeRepo())).toBe(true);
});

test.each(['finalize', 'release', 'discard'])('%s gives the block back', async (ending) => {
  const { from } = await confine(1);
  const repo = makeRepo();
  const first = await startRun(repo);
  expect(await isFull(repo)).toBe(true);
  await first[ending]();
  expect(baseOf(await startRun(repo, { branch: 'other' }))).toBe(from);
});

test('a block stays held while the command of a killed coppice lives, and no longer', async () => {
  const { from } = await confine(1);
  const repo = makeRepo();
  const { pid, commandPid } = await startLiveRun(repo, 'work');
  await killAll(pid);
  expect(await isFull(repo)).toBe(true);
  await killAll(commandPid);
  expect(baseOf(await startRun(makeRepo()))).toBe(from);
});

test('a block stays held after `coppice create` has exited, until it is ended or expires', async () => {
  await confine(1);
  const repo = makeRepo();
  expect((await coppice(repo, 'create', '--branch', 'expired', '--ttl', '0')).status).toBe(0);
  expect((await coppice(repo, 'create', '--branch', 'work')).status).toBe(0);
  expect(await isFull(repo)).toBe(true);
  for (const branch of ['expired', 'work']) await new WorktreeProvider().discard(branch, { repo: repo.path });
  await (await startRun(repo)).discard();
  expect(findLitter(repo)).toEqual([]);
});

test('an adopted worktree gets its ports again, since its files may name them', async () => {
  await confine(9);
  const repo = makeRepo();
  const bases = new Set();
  for (let turn = 0; turn < 4; turn++) {
    const run = await startRun(repo);
    bases.add(baseOf(run));
    await run.release();
  }
  expect(bases.size).toBe(1);
});

test("a run inside a run has its own identity and ports, and keeps the outer one's guards", async () => {
  const outer = await startRun(makeRepo(), {
    ports: ['PORT'],
    env: { URL: 'db:$PORT', PROJECT: '$COPPICE_RUN_ID', METRICS: 'off' },
    deny: ['agent-cli'],
  });
  const script = `${COPPICE} run --cwd '${makeRepo().path}' -- sh -c 'env; agent-cli; true'`;
  const { stdout } = await outer.exec('sh', ['-c', script]);
  const inner = Object.fromEntries(stdout.split('\n').map((line) => line.split('=')));

  expect([inner.PORT, inner.URL, inner.PROJECT, inner.METRICS]).toEqual([undefined, undefined, undefined, 'off']);
  for (const name of ['RUN_ID', 'WORKTREE', 'BRANCH', 'PORT_BASE', 'STATE_DIR', 'TASK_DIR']) {
    expect(inner[`COPPICE_${name}`]).not.toBe(outer.env[`COPPICE_${name}`]);
  }
  expect(inner.TMPDIR).toHaveLength(outer.env.TMPDIR.length);
  expect((await outer.finalize()).blockedCalls).toEqual([{ program: 'agent-cli', args: [] }]);
});

test("a port that the run asks for replaces the file's fixed one", async () => {
  const { env } = await startRun(makeRepo({ '.coppice.yaml': 'env: { PORT: 3000 }\n' }), { ports: ['PORT'] });

  expect(env.PORT).toBe(env.COPPICE_PORT_BASE);
});
