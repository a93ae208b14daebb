import { expect, test } from 'vitest';
import { deliver, text } from '../../../../fixtures/delivery.ts';
import { Barrier, coppice, coppiceJson, findLitter, makeRepo, startCoppice } from '../../../../fixtures/index.ts';
import { deliverAll } from '../../../../fixtures/landing.ts';

test('eight runs, a dirty checkout and a main that moves take one status, one land, and one sync with its land', async () => {
  const repo = makeRepo({ 'a.txt': text(), 'b.txt': text(), '.coppice.yaml': 'land: { check: "! grep -r ==== *" }\n' });
  const [staged, unstaged] = [{ 1: 'private, staged' }, { 20: 'private, unstaged' }];
  repo.write({ 'a.txt': text(staged) }).git('add', 'a.txt');
  repo.write({ 'a.txt': text({ ...staged, ...unstaged }), 'notes.txt': 'private notes\n' });
  const names = await deliverAll(repo, {
    left: { 'b.txt': text({ 5: 'left' }) },
    right: { 'b.txt': text({ 5: 'right' }) },
    beside: { 'a.txt': text({ ...staged, ...unstaged, 10: 'beside' }) },
    below: { 'b.txt': text({ 10: 'below' }) },
    ...Object.fromEntries(['p', 'q', 'r', 's'].map((name) => [name, { [`${name}.txt`]: `${name}\n` }])),
  });
  repo.write({ 'b.txt': text({ 15: 'main' }) }).git('commit', '-qm', 'Main moves', 'b.txt');

  const { runs } = (await coppiceJson(repo, 'status')).json;
  expect(runs.flatMap(({ branch, conflicts }) => conflicts.map((one) => `${branch} ${one.with}`)).sort()).toEqual([
    'left right',
    'right left',
  ]);

  const first = await coppice(repo, 'land', ...names, '--batch');
  expect([first.status, first.stdout]).toEqual([1, '']);
  expect(first.stderr).toContain('7 landed, 1 skipped, 1 check run');
  expect(first.stderr).toMatch(
    /skipped right \(conflict\)\n.* b\.txt\.\n.*`coppice sync right --resolve`.*`coppice land right`/,
  );

  const settle = ['sh', '-c', 'grep -v "^[<=>]" b.txt > settled && mv settled b.txt'];
  expect((await coppice(repo, 'sync', 'right', '--resolve', '--', ...settle)).status).toBe(0);
  const second = await coppice(repo, 'land', 'right');
  expect(second.status).toBe(0);
  expect(second.stderr).toContain(`landed right on main: 1 commit, up to ${repo.rev('main').slice(0, 10)}`);

  expect(repo.show('main', 'b.txt')).toBe(text({ 5: 'left\nright', 10: 'below', 15: 'main' }));
  expect(repo.git('log', '-p', 'main')).not.toMatch(/private|Work of run/);
  expect([repo.show('', 'a.txt'), repo.read('a.txt'), repo.status(), repo.branches()]).toEqual([
    text({ ...staged, 10: 'beside' }),
    text({ ...staged, ...unstaged, 10: 'beside' }),
    ['MM a.txt', '?? notes.txt'],
    ['main'],
  ]);
});

test('a dry run, a failed check and bad flags each have their output and status', async () => {
  const repo = makeRepo();
  await deliver(repo, { 'one.txt': '1\n' }, { branch: 'a;$b' });

  const dry = await coppice(repo, 'land', 'a;$b', 'missing', '--dry-run');
  expect(dry.stderr).toMatch(/would land a;\$b on main: 1 commit\n.*would skip missing \(not-found\)/);
  const failed = await coppice(repo, 'land', 'a;$b', '--check', "printf '\\033[2Jred\\n'; exit 4");
  expect(failed.stderr).toMatch(/status 4\.\n +\| .*red\n +Its output is in .*\n.*`coppice land 'a;\$b' --check /);
  expect(failed.stderr).not.toContain('\x1b');
  const bad = await coppice(repo, 'land', 'a;$b', '--remote', 'origin');
  const good = await coppiceJson(repo, 'land', 'a;$b', '--no-check', '--message', 'Add one');

  expect([dry, failed, bad, good].map(({ status }) => status)).toEqual([1, 1, 2, 0]);
  expect(good.json).toMatchObject({ landed: [{ branch: 'a;$b', commit: repo.rev('main') }], skipped: [] });
  expect(repo.lines('log', '--format=%s')).toEqual(['Add one', 'first']);
});

test('Ctrl-C ends the check, keeps the branch and names what has landed', async () => {
  const repo = makeRepo();
  const names = await deliverAll(repo, { one: { one: '1\n' }, two: { two: '2\n' } });
  const barrier = new Barrier();
  const landing = startCoppice(repo, ['land', ...names, '--check', `test ! -e two || { ${barrier.script}; }`]);
  await barrier.reached();

  process.kill(landing.pid, 'SIGINT');

  const { status, signal, stderr } = await landing.done;
  expect([signal ?? status, findLitter(repo)]).toEqual([expect.toBeOneOf(['SIGINT', 130]), ['two']]);
  expect(stderr).toContain('These have landed: one.');
});

test('Ctrl-C in the command that settles a conflict ends the sync with 130, and a failure with 1', async () => {
  const repo = makeRepo({ a: 'a\n' });
  await deliver(repo, { a: 'run\n' });
  repo.commit({ a: 'main\n' });
  const tip = repo.rev('work');

  const interrupted = await coppice(repo, 'sync', 'work', '--resolve', '--', 'sh', '-c', 'kill -INT $$');
  const failed = await coppice(repo, 'sync', 'work', '--resolve', '--', 'sh', '-c', 'exit 3');

  expect([interrupted.status, failed.status, repo.rev('work')]).toEqual([130, 1, tip]);
});
