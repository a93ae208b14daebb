import { expect, test } from 'vitest';
import { deliver } from '../../../../fixtures/delivery.ts';
import { readCheckout } from '../../../../fixtures/index.ts';
import { fates, land, recordingCheck } from '../../../../fixtures/landing.ts';
import { Origin } from '../../../../fixtures/remotes.ts';
import { delivered } from '../../../../fixtures/worktrees.ts';

async function prepare() {
  const origin = new Origin();
  const repo = origin.clone().write({ 'notes.txt': 'private notes\n' });
  await deliver(repo, { 'one.txt': '1\n' });
  return { origin, repo };
}

test('a remote that has moved, also during the check, is built on and checked again', async () => {
  const { origin, repo } = await prepare();
  origin.publish('refs/heads/main', { 'early.txt': 'e\n' });
  const late = origin.publish('refs/heads/side', { 'late.txt': 'l\n' });
  const { check, trees } = recordingCheck(
    `test -e late.txt || git -C '${origin.bare.path}' update-ref refs/heads/main ${late}`,
  );

  expect(await land(repo, 'work', { push: true, check })).toMatchObject({ pushedTo: 'origin', checks: 2, skipped: [] });
  expect([origin.bare.rev('main'), repo.rev('main^'), trees()[1]]).toEqual([
    repo.rev('main'),
    late,
    repo.rev('main^{tree}'),
  ]);
  expect([repo.read('late.txt'), repo.status()]).toEqual(['l\n', ['?? notes.txt']]);
});

test.each([
  ['a hook refuses it', ({ origin }) => origin.bare.hook('pre-receive', 'echo protected; exit 1'), 'protected'],
  [
    'it would need force',
    ({ origin, repo }) => [origin.publish('refs/heads/main', {}), repo.git('commit', '--allow-empty', '-m', 'Mine')],
    'never forces',
  ],
])('nothing lands if the push fails because %s', async (_name, arrange, said) => {
  const { origin, repo } = await prepare();
  arrange({ origin, repo });
  const before = [readCheckout(repo), origin.bare.rev('main'), repo.branches()];

  const { skipped } = await land(repo, 'work', { push: true });

  expect(skipped).toMatchObject([{ reason: 'push-failed', message: expect.stringContaining(said) }]);
  expect([readCheckout(repo), origin.bare.rev('main'), repo.branches()]).toEqual(before);
});

test('a target that holds a baseline is not pushed', async () => {
  const { origin, repo } = await prepare();
  await deliver(repo, { 'two.txt': '2\n' }, { branch: 'second' });

  expect(fates(await land(repo, 'second', { onto: 'work', push: true }))).toEqual({ second: 'push-failed' });
  expect(origin.bare.branches()).toEqual(['main']);
});

test("a run from the remote's branch lands on the local one, which catches up first", async () => {
  const origin = new Origin();
  const repo = origin.clone();
  const published = origin.publish('refs/heads/main', { 'theirs.txt': 't\n' });
  await delivered(repo, 'work', (tree) => tree.write({ 'one.txt': '1\n' }), { base: 'main' });

  await land(repo);

  expect([repo.rev('main^'), repo.rev('origin/main'), repo.status()]).toEqual([published, published, []]);
});
