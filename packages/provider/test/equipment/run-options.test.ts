import { WorktreeProvider } from 'coppice';
import { expect, test } from 'vitest';
import { makeRepo, startRun } from '../../../../fixtures/index.ts';

const OPTIONS = {
  task: 'ticket-7',
  ports: ['PORT'],
  env: { URL: 'localhost:$PORT', MODE: 'test' },
  identity: { name: 'Agent', email: 'agent@example.com' },
  privateHome: true,
  deny: ['gh'],
};

async function releaseRun() {
  const repo = makeRepo();
  const first = await startRun(repo, OPTIONS);
  await first.release();
  return {
    repo,
    first,
    adopt: (options = {}) => new WorktreeProvider().adopt('work', { repo: repo.path, ...options }),
  };
}

test('adopt() keeps what the last run was given, however often it is called', async () => {
  const { first, adopt } = await releaseRun();
  await (await adopt()).release();
  const run = await adopt();
  const { COPPICE_TASK_DIR, HOME } = first.env;
  const URL = `localhost:${run.env.COPPICE_PORT_BASE}`;
  expect(run.env).toMatchObject({ COPPICE_TASK_DIR, HOME, URL, MODE: 'test', GIT_AUTHOR_NAME: 'Agent' });
  expect((await run.exec('gh', [], { reject: false })).exitCode).toBe(126);
  expect(run.warnings).toEqual([]);
  await run.release();
});

test('an option of adopt() replaces its earlier value and no other', async () => {
  const { first, adopt } = await releaseRun();
  const run = await adopt({
    task: 'other',
    env: { MODE: 'live' },
    allow: ['gh'],
    privateHome: false,
    identity: undefined,
  });
  expect(run.env).toMatchObject({ MODE: 'live', URL: `localhost:${run.env.PORT}`, GIT_AUTHOR_NAME: 'Agent' });
  expect(run.env).toMatchObject({ HOME: process.env.HOME, PATH: process.env.PATH });
  expect(run.env.COPPICE_TASK_DIR).not.toBe(first.env.COPPICE_TASK_DIR);
  expect(run.warnings).toEqual([]);
  await run.release();
});

test('a create() that adopts has only its own options, and names those that it lacks', async () => {
  const { repo } = await releaseRun();
  const { env, warnings } = await startRun(repo, { privateHome: true, deny: ['gh'], env: { MODE: 'live' } });
  expect(env.URL).toBeUndefined();
  expect(warnings).toEqual([
    expect.stringContaining('committed as Agent <agent@example.com>'),
    expect.stringContaining('had --task ticket-7, --port PORT, --env URL, and this one does not'),
  ]);
});
