import { existsSync } from 'node:fs';
import { WorktreeProvider } from 'coppice';
import { expect, test } from 'vitest';
import { deliver, text } from '../../../../fixtures/delivery.ts';
import { beforeGit } from '../../../../fixtures/git-wrapper.ts';
import {
  Barrier,
  coppice,
  findLitter,
  freshPath,
  makeRepo,
  Repo,
  readCheckout,
  start,
} from '../../../../fixtures/index.ts';
import { deliverAll, fates, land } from '../../../../fixtures/landing.ts';
import { create, makeSuperproject } from '../../../../fixtures/worktrees.ts';

test('files and index follow, and staged and unstaged edits stay what they were', async () => {
  const repo = makeRepo({ 'a.txt': text(), 'gone.txt': 'g\n', 'folder/in.txt': 'i\n' });
  await deliver(repo, (tree) =>
    tree.write({ 'a.txt': text({ 10: 'run' }), 'gone.txt': null, folder: null }).write({ folder: 'f\n' }),
  );
  repo.write({ 'a.txt': text({ 1: 'staged' }), 'new.txt': 'n\n' }).git('add', '.');
  repo.write({ 'a.txt': text({ 1: 'staged', 20: 'unstaged' }), 'later.txt': 'l\n' }).git('add', '-N', 'later.txt');

  await land(repo);

  expect(repo.show('main', 'a.txt')).toBe(text({ 10: 'run' }));
  expect(repo.show('', 'a.txt')).toBe(text({ 1: 'staged', 10: 'run' }));
  expect(repo.read('a.txt')).toBe(text({ 1: 'staged', 10: 'run', 20: 'unstaged' }));
  expect([repo.status(), findLitter(repo)]).toEqual([['MM a.txt', ' A later.txt', 'A  new.txt'], []]);
});

test.each<[string, (repo: Repo) => unknown, string]>([
  ['an unstaged edit', (repo) => repo.write({ 'a.txt': 'mine\n' }), 'a.txt'],
  [
    'an edit that only the index has',
    (repo) => [repo.write({ 'a.txt': 'mine\n' }).git('add', '.'), repo.write({ 'a.txt': 'a\n' })],
    'a.txt',
  ],
  ['an untracked file', (repo) => repo.write({ 'new/one.txt': 'mine\n' }), 'new/one.txt'],
  ['an ignored file', (repo) => repo.write({ new: 'mine\n', '.gitignore': 'new\n' }), 'new'],
])('if %s is in the way, nothing changes', async (_name, edit, file) => {
  const repo = makeRepo();
  await deliver(repo, { 'a.txt': 'run\n', 'new/one.txt': '1\n' });
  edit(repo);
  const before = readCheckout(repo);

  const { skipped, checks } = await land(repo, 'work', { check: 'true' });

  expect([skipped, checks]).toMatchObject([[{ reason: 'checkout-conflict', files: [file] }], 0]);
  expect(readCheckout(repo)).toEqual(before);
});

test('an edit that the user makes during the check is kept, or stops the landing', async () => {
  const repo = makeRepo({ 'a.txt': text(), 'b.txt': 'b\n' });
  const names = await deliverAll(repo, { one: { 'a.txt': text({ 1: 'run' }) }, two: { 'b.txt': 'run\n' } });
  const check = `if grep -q run b.txt; then file=b.txt; else file=a.txt; fi; echo mine >> '${repo.path}'/$file`;

  expect(fates(await land(repo, names, { check }))).toEqual({ one: 'landed', two: 'checkout-conflict' });
  expect([repo.read('a.txt'), repo.read('b.txt')]).toEqual([`${text({ 1: 'run' })}mine\n`, 'b\nmine\n']);
});

test('a target in another worktree follows there, and one that is not checked out just moves', async () => {
  const repo = makeRepo();
  await deliverAll(repo, { one: { 'one.txt': '1\n' }, two: { 'two.txt': '2\n' } });
  const other = new Repo(freshPath('other'));
  repo.git('switch', '-qc', 'elsewhere');
  repo.git('branch', 'release');
  repo.git('worktree', 'add', '-q', other.path, 'main');
  const before = readCheckout(repo);

  await land(repo, 'one');
  await land(repo, 'two', { onto: 'release' });

  expect([other.read('one.txt'), other.status(), repo.show('release', 'two.txt')]).toEqual(['1\n', [], '2\n']);
  expect(readCheckout(repo)).toEqual(before);
});

test.each<[string, (repo: Repo) => unknown]>([
  ['a rebase', (repo) => repo.tryGit('rebase', '--root', '--exec', 'false')],
  ['a merge', (repo) => repo.git('merge', '--no-ff', '--no-commit', 'work')],
  ['a bisect', (repo) => repo.git('bisect', 'start')],
  ["another git's lock", (repo) => repo.write({ '.git/index.lock': '' })],
])('during %s the target is left alone', async (_name, begin) => {
  const repo = makeRepo();
  await deliver(repo, { 'one.txt': '1\n' });
  begin(repo);
  const before = [readCheckout(repo), repo.rev('main')];

  expect(fates(await land(repo))).toEqual({ work: 'checkout-busy' });
  expect([readCheckout(repo), repo.rev('main')]).toEqual(before);
});

test("no one but a live run itself lands on that run's branch", async () => {
  const repo = makeRepo();
  const parent = await create(repo, 'parent');
  await deliver(new Repo(parent.path), { 'one.txt': '1\n' });

  expect(fates(await land(repo))).toEqual({ work: 'held' });
  expect(fates(await land(parent))).toEqual({ work: 'landed' });
  expect(new Repo(parent.path).read('one.txt')).toBe('1\n');
});

test('a sparse checkout stays sparse', async () => {
  const repo = makeRepo({ 'in/a.txt': 'a\n', 'out/b.txt': 'b\n' });
  await deliver(repo, { 'in/a.txt': 'run\n', 'out/b.txt': 'run\n' });
  repo.git('sparse-checkout', 'set', 'in');

  await land(repo);

  expect([repo.show('main', 'out/b.txt'), existsSync(repo.file('out')), repo.status()]).toEqual(['run\n', false, []]);
});

test("a submodule's checkout is left as it is, and named", async () => {
  const repo = makeSuperproject();
  await deliver(repo, (tree) => new Repo(tree.file('lib')).commit({ 'lib.txt': 'run\n' }));

  const { warnings } = await land(repo);

  expect([warnings, repo.read('lib/lib.txt')]).toEqual([[expect.stringContaining('git submodule update')], 'lib\n']);
  repo.git('submodule', 'update', '--init', 'lib');
  expect([repo.read('lib/lib.txt'), repo.status()]).toEqual(['run\n', []]);
});

test('if the target moves at the last moment, the checkout is put back and the branch lands on the new tip', async () => {
  const repo = makeRepo();
  await deliver(repo, { 'one.txt': '1\n' });
  const other = repo.git('commit-tree', '-p', 'main', '-m', 'Other', 'main^{tree}');
  const hasRun = beforeGit('update-ref', `git -C '${repo.path}' update-ref refs/heads/main ${other}`);

  await land(repo);

  expect([hasRun(), repo.lines('log', '--format=%s'), repo.status()]).toEqual([true, ['work', 'Other', 'first'], []]);
});

test.for([
  ['once is merged too', true, 'landed', `${text({ 10: 'run' })}mine\n`],
  ['again and again stays, and the branch waits', false, 'checkout-busy', `${text()}mine\nmine\nmine\n`],
])('an edit that is saved while the new files are made %s', async ([, once, fate, content]) => {
  const repo = makeRepo({ 'a.txt': text() });
  await deliver(repo, { 'a.txt': text({ 10: 'run' }), 'one.txt': '1\n' });
  beforeGit('checkout-index', `echo mine >> '${repo.file('a.txt')}'`, { once });

  expect(fates(await land(repo))).toEqual({ work: fate });
  expect([repo.read('a.txt'), repo.status()]).toEqual([content, [' M a.txt']]);
});

test('a target whose ref is locked is skipped, with its checkout as it was and nothing left to finish', async () => {
  const repo = makeRepo({ 'a.txt': text() });
  await deliver(repo, { 'a.txt': text({ 10: 'run' }), 'one.txt': '1\n' });
  repo.write({ 'a.txt': text({ 1: 'mine' }), '.git/refs/heads/main.lock': '' });

  expect((await land(repo)).skipped).toMatchObject([
    { reason: 'checkout-busy', message: expect.stringContaining('main.lock') },
  ]);
  expect([repo.read('a.txt'), repo.status(), findLitter(repo)]).toEqual([text({ 1: 'mine' }), [' M a.txt'], ['work']]);
  expect(existsSync(repo.file('.git/coppice/landing.json'))).toBe(false);
});

test.each([
  ['away from the target', 'main', 'checkout-index', 'switch -c other', false],
  ['to the target', 'other', 'update-ref', 'switch main', true],
])(
  'a checkout that switches %s at the last moment matches its branch',
  async (_name, first, step, command, hasWork) => {
    const repo = makeRepo();
    await deliver(repo, { 'one.txt': '1\n' });
    repo.git('checkout', '-qB', first);
    const hasRun = beforeGit(step, `git -C '${repo.path}' ${command}`);

    expect([fates(await land(repo)), hasRun()]).toEqual([{ work: 'landed' }, true]);
    expect([repo.show('main', 'one.txt'), repo.status(), existsSync(repo.file('one.txt'))]).toEqual([
      '1\n',
      [],
      hasWork,
    ]);
  },
);

test.runIf(process.platform === 'linux')(
  'a switch to the target that has written its index and not yet HEAD is waited for',
  async () => {
    const repo = makeRepo();
    await deliver(repo, { 'one.txt': '1\n' });
    repo.git('switch', '-qc', 'other');
    repo.commit({ 'other.txt': 'other\n' });
    const barrier = new Barrier();
    repo.hook('post-index-change', `[ -z "$STOP" ] || { ${barrier.script}; }`);
    const switching = start('git', ['switch', 'main'], { cwd: repo.path, env: { STOP: '1' } });
    await barrier.reached();
    const debug = (_fields, message) => message.includes('switch branches') && barrier.open();

    await new WorktreeProvider({ logger: { debug, info() {}, warn() {} } }).land('work', { repo: repo.path });
    barrier.open();

    expect(await switching.done).toMatchObject({ status: 0 });
    expect([repo.status(), repo.read('one.txt')]).toEqual([[], '1\n']);
  },
);

test('after a kill between the files and the ref, no commit can undo the work, and a create finishes the landing', async () => {
  const repo = makeRepo();
  await deliver(repo, { 'one.txt': '1\n' });
  beforeGit('update-ref', 'kill -9 $COPPICE_GIT_CALLER $$');

  expect((await coppice(repo, 'land', 'work')).signal).toBe('SIGKILL');
  expect(repo.tryGit('commit', '-qam', 'Mine')).toBe(false);

  const run = await create(repo, 'next');
  expect([run.warnings, run.baseline]).toEqual([[expect.stringContaining('now finished')], null]);
  expect([repo.show('main', 'one.txt'), repo.status(), repo.branches()]).toEqual(['1\n', [], ['main', 'next']]);
});
