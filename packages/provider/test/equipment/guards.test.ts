import { expect, test } from 'vitest';
import {
  coppice,
  coppiceJson,
  failureOf,
  findLitter,
  freshPath,
  makeRepo,
  start,
  startRun,
  writeScript,
} from '../../../../fixtures/index.ts';
import { plantCanary } from '../../../../fixtures/runtime.ts';

test('a denied call says why and how to allow it, and is in the outcome even if the run hid it', async () => {
  const canary = plantCanary('gh');
  const repo = makeRepo();
  const script = `gh auth login; gh '' 'two\nlines' '$(x) %s' 2>/dev/null; true`;

  const { json, stderr, status } = await coppiceJson(repo, 'run', '--deny', 'gh', '--', 'sh', '-c', script);

  expect(status).toBe(0);
  expect(stderr).toMatch(new RegExp(`gh was not started: run ${json.runId} denies it.*\n.*--allow gh`));
  expect(json.blockedCalls).toEqual([
    { program: 'gh', args: ['auth', 'login'] },
    { program: 'gh', args: ['', 'two\nlines', '$(x) %s'] },
  ]);
  expect(json.warnings).toEqual(['Blocked 2 calls of gh, the first: gh auth login']);
  expect(canary.calls()).toEqual([]);
});

test('a flag adds to what a file denies, and --allow lifts it', async () => {
  const [gh, open] = [plantCanary('gh'), plantCanary('open')];
  const repo = makeRepo({ '.coppice.yaml': 'deny: [gh]\n' });
  const { stderr } = await coppice(repo, 'run', '--deny', 'open', '--', 'sh', '-c', 'gh; open');
  expect(stderr).toContain(`denies it, by ${repo.file('.coppice.yaml')}`);
  expect([gh.calls(), open.calls()]).toEqual([[], []]);
  await coppice(repo, 'run', '--allow', 'gh', '--', 'gh', 'pr');
  expect(gh.calls()).toEqual(['pr']);
});

test('a stand-in gets the arguments, the input and the say over the exit status', async () => {
  const canary = plantCanary('gh');
  const repo = makeRepo({ '.coppice.yaml': 'pin: { open: "fakes/it\'s fake" }\ndeny: [gh]\n' });
  writeScript(repo.file("fakes/it's fake"), 'echo "fake $1"; cat; exit 3');
  const script = 'echo input | gh "a b"; echo $?; open url';
  const { stdout } = await coppice(repo, 'run', '--pin', "gh=fakes/it's fake", '--', 'sh', '-c', script);
  expect(stdout).toBe('fake a b\ninput\n3\nfake url\n');
  expect(canary.calls()).toEqual([]);
});

test('a PATH from the settings or from exec() does not come before the guards', async () => {
  const canary = plantCanary('gh');
  const PATH = process.env.PATH;
  const run = await startRun(makeRepo(), { deny: ['gh'], env: { PATH } });
  expect((await failureOf(run.exec('gh', [], { env: { PATH } }))).exitCode).toBe(126);
  expect((await start('gh', [], { env: run.env }).done).status).toBe(126);
  expect(canary.calls()).toEqual([]);
  await run.exec(canary.path, ['by its full path']);
  expect(canary.calls()).toEqual(['by its full path']);
});

test('a run that denies git and sh is still set up and delivered', async () => {
  const repo = makeRepo({ '.coppice.yaml': 'deny: [git, sh]\nsetup: "true"\n' });
  const run = await startRun(repo);
  await run.exec('/bin/sh', ['-c', 'git push; : > new']);
  expect(await run.finalize()).toMatchObject({ files: [{ path: 'new' }], blockedCalls: [{ program: 'git' }] });
});

test('blocked calls reach whoever ends the run, and neither they nor the guards reach the next run', async () => {
  const canary = plantCanary('gh');
  const repo = makeRepo();
  const { json } = await coppiceJson(repo, 'create', '--branch', 'work', '--deny', 'gh');
  await Promise.all(Array.from({ length: 10 }, () => start('gh', ['x'.repeat(20_000)], { env: json.env }).done));
  const { blockedCalls } = (await coppiceJson(repo, 'release', 'work')).json;
  expect(blockedCalls).toEqual(Array(10).fill({ program: 'gh', args: ['x'.repeat(20_000)] }));

  const next = await startRun(repo, { deny: ['open'] });
  await next.exec('gh', ['free']);
  expect(canary.calls()).toEqual(['free']);
  expect((await next.finalize()).blockedCalls).toEqual([]);
});

test.each([
  [{ deny: ['/usr/bin/gh'] }, 'INVALID_ARGUMENT'],
  [{ deny: ['..'] }, 'INVALID_ARGUMENT'],
  [{ deny: 'gh' }, 'INVALID_ARGUMENT'],
  [{ pin: { '../gh': '/bin/sh' } }, 'INVALID_ARGUMENT'],
  [{ pin: { gh: 'no-such-stand-in' } }, 'INVALID_CONFIG'],
  [{ pin: { gh: '/' } }, 'INVALID_CONFIG'],
])('the guard %j is refused, and leaves nothing', async (options, code) => {
  const repo = makeRepo();
  expect((await failureOf(startRun(repo, options))).code).toBe(code);
  expect(findLitter(repo)).toEqual([]);
});

test('guards that PATH could not name are refused, not left out', async () => {
  process.env.COPPICE_HOME = freshPath('a:b');
  expect((await failureOf(startRun(makeRepo(), { deny: ['gh'] }))).message).toMatch(/Guards cannot work/);
});

test('more than a thousand blocked calls are all reported', async () => {
  const run = await startRun(makeRepo(), { deny: ['gh'] });
  await run.exec('sh', ['-c', 'for n in $(seq 1001); do gh $n; done; true']);
  const { blockedCalls, warnings } = await run.discard();
  expect([blockedCalls.length, warnings]).toEqual([1001, [expect.stringContaining('Blocked 1,001 calls')]]);
});
