import { execSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { deliver } from '../../../../fixtures/delivery.ts';
import {
  Barrier,
  failureOf,
  findLitter,
  isAlive,
  killAll,
  makeRepo,
  startCoppice,
  testHome,
  until,
} from '../../../../fixtures/index.ts';
import { deliverAll, fates, land, recordingCheck } from '../../../../fixtures/landing.ts';
import { HAS_SANDBOX } from '../../../../fixtures/sandbox.ts';
import { provider } from '../../../../fixtures/worktrees.ts';

const files = (...names: string[]) => Object.fromEntries(names.map((name) => [name, { [name]: `${name}\n` }]));

test('the check is a run on exactly the tree that lands, and leaves nothing behind', async () => {
  const settings = 'ports: [PORT]\nsetup: touch ready.log\nland: { check: exit 1 }\n';
  const repo = makeRepo({ '.coppice.yaml': settings, '.gitignore': '*.log\n' });
  await deliver(repo, { 'one.txt': '1\n' });
  repo.write({ 'mine.txt': 'mine\n' });
  const { check, trees } = recordingCheck(
    'test -n "$PORT"; test -e ready.log; touch made out.log; git add made; git commit -qm made',
  );

  expect(fates(await land(repo, 'work', { check }))).toEqual({ work: 'landed' });
  expect(trees()).toEqual([repo.rev('main^{tree}')]);
  expect([findLitter(repo), existsSync(join(testHome().coppiceHome, 'trash'))]).toEqual([[], false]);
});

test("two branches that pass alone and fail together are caught by the setting's check, whose output is kept", async () => {
  const repo = makeRepo({
    '.coppice.yaml': 'land:\n  check: if test -e one && test -e two; then echo clash; exit 3; fi\n',
  });

  const landing = await land(repo, await deliverAll(repo, files('one', 'two', 'three')));

  expect(fates(landing)).toEqual({ one: 'landed', two: 'check-failed', three: 'landed' });
  expect(landing.skipped[0]).toMatchObject({ message: expect.stringContaining('status 3'), output: ['clash'] });
  expect(readFileSync(landing.skipped[0].log, 'utf8')).toBe('clash\n');
  expect(fates(await land(repo, 'two', { check: false }))).toEqual({ two: 'landed' });
});

test('a check says what it runs and prints, and one that hangs fails at its time limit', async () => {
  const repo = makeRepo({ '.coppice.yaml': 'land: { checkTimeout: 500ms }\n' });
  await deliver(repo, { 'one.txt': '1\n' });

  const { skipped } = await land(repo, 'work', { check: new Barrier().script });
  expect(skipped).toMatchObject([{ reason: 'check-failed', message: expect.stringContaining('time limit of 0.5s') }]);
  expect(findLitter(repo)).toEqual(['work']);

  const barrier = new Barrier();
  const said: string[] = [];
  const onProgress = ({ message }) => said.push(message);
  const landing = land(repo, 'work', { check: `echo begun; ${barrier.script}`, checkTimeout: 0, onProgress });
  await until(() => said.includes('begun'));
  const log = /Running `echo begun.*`, with its output in (.*)/.exec(said.join('\n'))?.[1];
  expect(readFileSync(log, 'utf8')).toBe('begun\n');
  barrier.open();
  expect(fates(await landing)).toEqual({ work: 'landed' });
});

test('a branch that breaks setup fails its check', async () => {
  const repo = makeRepo({ '.coppice.yaml': 'setup: test ! -e one\n' });

  expect(fates(await land(repo, await deliverAll(repo, files('one')), { check: 'true' }))).toEqual({
    one: 'check-failed',
  });
  expect(findLitter(repo)).toEqual(['one']);
});

test('a batch of good branches costs one check', async () => {
  const repo = makeRepo();
  const { check, trees } = recordingCheck();

  const { landed, checks } = await land(repo, await deliverAll(repo, files('p', 'q', 'r')), { check, batch: true });

  expect([landed.length, checks, trees()]).toEqual([3, 1, [repo.rev('main^{tree}')]]);
});

test('a batch is halved down to the later of a pair that fails together, and no tree is checked twice', async () => {
  const repo = makeRepo();
  const names = await deliverAll(repo, { ...files('p', 'q', 'r', 's'), t: { r: 'another\n' } });
  const { check, trees } = recordingCheck('test ! -e p || test ! -e r || grep -q another r');

  const landing = await land(repo, names, { check, batch: true });

  expect(fates(landing)).toEqual({ p: 'landed', q: 'landed', r: 'check-failed', s: 'landed', t: 'landed' });
  expect(trees()).toEqual([...new Set(trees())]);
  expect(trees().at(-1)).toBe(repo.rev('main^{tree}'));
});

test('if the user commits during the check, the branch is moved and checked again', async () => {
  const repo = makeRepo();
  await deliver(repo, { 'one.txt': '1\n' });
  const { check, trees } = recordingCheck(
    `test -e mine || { cd '${repo.path}'; touch mine; git add mine; git commit -qm Mine; }`,
  );

  await land(repo, 'work', { check });

  expect(repo.lines('log', '--format=%s')).toEqual(['work', 'Mine', 'first']);
  expect(trees()).toEqual([expect.any(String), repo.rev('main^{tree}')]);
});

test('a target that moves during every check is given up on', async () => {
  const repo = makeRepo();
  await deliver(repo, { 'one.txt': '1\n' });

  // A tree that has failed is not checked again, so the ten tries cost one check.
  const move = `git -C '${repo.path}' commit -qm Mine --allow-empty`;
  const onProgress = ({ step }) => step === 'rebase' && execSync(move);
  const landing = await land(repo, 'work', { check: 'false', onProgress });

  expect([fates(landing), repo.filesAt('main').includes('one.txt')]).toEqual([{ work: 'target-moving' }, false]);
});

test('the check has the install of the tree that would land', async () => {
  const settings = 'install: { run: mkdir node_modules && cp deps.txt node_modules/, inputs: [deps.txt] }\n';
  const repo = makeRepo({ '.coppice.yaml': settings, '.gitignore': 'node_modules\n', 'deps.txt': 'old\n' });
  await deliver(repo, { 'deps.txt': 'new\n' });

  expect(fates(await land(repo, 'work', { check: 'grep new node_modules/deps.txt' }))).toEqual({ work: 'landed' });
});

test.skipIf(!HAS_SANDBOX)(
  "with the setting, the check is in a sandbox and cannot write to the user's checkout",
  async () => {
    const repo = makeRepo({ '.coppice.yaml': 'sandbox: { network: none }\n' });
    await deliver(repo, { 'one.txt': '1\n' });
    const check = `touch '${repo.file('escaped')}' || true; git commit -qm Mine --allow-empty; test -e one.txt`;

    expect(fates(await land(repo, 'work', { check }))).toEqual({ work: 'landed' });
    expect([repo.status(), findLitter(repo), repo.lines('log', '--format=%s')]).toEqual([[], [], ['work', 'first']]);
  },
);

test('a cancelled landing ends its check, and says what had landed', async () => {
  const repo = makeRepo();
  const [barrier, stop] = [new Barrier(), new AbortController()];
  const options = { check: `test ! -e two || { ${barrier.script}; }`, signal: stop.signal };
  const landing = failureOf(land(repo, await deliverAll(repo, files('one', 'two')), options));
  const [pid] = await barrier.reached();

  stop.abort();

  expect(await landing).toMatchObject({ code: 'CANCELLED', warnings: ['These have landed: one.'] });
  expect([isAlive(pid), findLitter(repo)]).toEqual([false, ['two']]);
});

test('landings from many processes take turns in the order in which they came, past those that were killed', async () => {
  const repo = makeRepo();
  const names = await deliverAll(repo, files('p', 'q', 'r', 's', 't'));
  const barrier = new Barrier();
  const first = startCoppice(repo, ['land', 'p', '--check', barrier.script]);
  const [check] = await barrier.reached();
  const tickets = () => readdirSync(repo.file('.git/coppice/landing/queue')).filter((name) => !name.startsWith('.'));
  const waiters = [];
  for (const name of names.slice(1)) {
    waiters.push(startCoppice(repo, ['land', name]));
    await until(() => tickets().length > waiters.length);
  }

  await killAll(waiters[1].pid, first.pid);
  await Promise.all(waiters.map(({ done }) => done));

  expect(repo.lines('log', '--reverse', '--format=%s')).toEqual(['first', 'q', 's', 't']);
  expect([isAlive(check), tickets()]).toEqual([false, []]);
  await provider().prune({ repo: repo.path });
  expect(findLitter(repo)).toEqual(['p', 'r']);
});
