// Where doctor cannot be sure of a repair, it reports the fault and changes nothing.
import { spawnSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { makeRepo, onCleanup, Repo, testHome } from '../../../../fixtures/index.ts';
import { delivered, provider, released } from '../../../../fixtures/worktrees.ts';

const doctor = (repo: Repo, fix = true) => provider().doctor({ repo: repo.path, fix });

test("a branch of the user's is restored from its log, and not from an earlier delivery of that name", async () => {
  const repo = makeRepo();
  await delivered(repo, 'work', (tree) => tree.write({ old: 'old\n' }));
  repo.git('branch', '-D', 'work');
  repo.git('switch', '-qc', 'work');
  const mine = repo.commit({ mine: 'mine\n' });
  repo.git('switch', '-q', 'main');
  await doctor(repo.write({ '.git/refs/heads/work': '' }));
  expect(repo.rev('work')).toBe(mine);
});

test('no branch moves while the objects that the clone borrows are out of reach', async () => {
  const lender = makeRepo();
  const repo = lender.clone('--shared');
  repo.git('repack', '-qad');
  lender.commit({ lent: 'lent\n' });
  repo.git('fetch', '-q');
  const tree = await released(repo, 'work', (tree) => {
    tree.commit({ own: 'own\n' });
    tree.git('merge', '-q', '--no-edit', 'origin/main');
  });
  const tip = tree.rev('HEAD');
  renameSync(lender.path, `${lender.path}.away`);
  const { findings } = await doctor(repo);
  renameSync(`${lender.path}.away`, lender.path);
  expect(findings).toMatchObject([{ message: expect.stringContaining(lender.path), fixable: false }]);
  expect(repo.rev('work')).toBe(tip);
});

test('a worktree that may have been sparse is registered anew only once it has each folder', async () => {
  const repo = makeRepo({ 'x/a': 'a\n', 'y/b': 'b\n' });
  const tree = await released(repo, 'work', (tree) => tree.git('sparse-checkout', 'set', 'x'));
  repo.write({ '.git/worktrees': null });
  expect((await doctor(repo)).findings).toMatchObject([{ fixed: false, hint: expect.stringContaining('lacks y/') }]);
  expect(repo.worktrees()).toEqual([]);

  tree.write({ 'y/b': 'b\n', 'x/a': null });
  expect(await doctor(repo)).toMatchObject({ healthy: true, warnings: [expect.stringContaining('lacks x/a')] });
});

test('a damaged pack under a delivered branch is reported', async () => {
  const repo = makeRepo();
  await delivered(repo, 'work', (tree) => tree.write({ big: randomBytes(50_000).toString('base64') }));
  repo.git('gc', '-q');
  const name = `.git/objects/pack/${readdirSync(repo.file('.git/objects/pack')).find((one) => one.endsWith('.pack'))}`;
  const bytes = readFileSync(repo.file(name)).fill(0, 12_000, 20_000);
  writeFileSync(repo.write({ [name]: null }).file(name), bytes);
  expect((await doctor(repo)).findings).toMatchObject([{ problem: 'damaged-object', branch: 'work', fixable: false }]);
});

test('an empty packed-refs is reported, and the records of its branches stay', async () => {
  const repo = makeRepo();
  await delivered(repo, 'work', (tree) => tree.write({ x: 'x\n' }));
  repo.git('pack-refs', '--all');
  const { findings } = await doctor(repo.write({ '.git/packed-refs': '' }));
  expect(findings).toMatchObject([{ problem: 'damaged-ref', message: expect.stringContaining('refs/heads/work') }]);
  expect(readdirSync(repo.file('.git/coppice/delivered'))).toHaveLength(1);
});

test('without fix, remains are not deleted, and those with an immutable file are named', async ({ skip }) => {
  const repo = makeRepo();
  const removed = new Repo(testHome().coppiceHome).write({ 'removed/plain/file': 'f', 'removed/stuck/deep/file': 'f' });
  const chattr = (flag: string) => spawnSync('chattr', [flag, removed.file('removed/stuck/deep/file')]).status;
  if (chattr('+i') !== 0) skip('this takes a privilege that the suite lacks');
  onCleanup(() => chattr('-i'));
  expect((await doctor(repo, false)).findings).toMatchObject([{ path: removed.file('removed/stuck') }]);
  expect(existsSync(removed.file('removed/plain/file'))).toBe(true);
});
