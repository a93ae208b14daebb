import { expect, test } from 'vitest';
import { coppiceJson, failureOf, inside, makeRepo } from '../../../../fixtures/index.ts';
import { Origin } from '../../../../fixtures/remotes.ts';
import { create, delivered, provider, released } from '../../../../fixtures/worktrees.ts';

const codeOf = async (call: Promise<unknown>) => (await failureOf(call)).code;

test('fresh saves the commits and the uncommitted work of a branch, and a refusal changes nothing', async () => {
  const repo = makeRepo();
  const tree = await released(repo, 'work', (one) => {
    one.commit({ 'old.txt': 'old\n' });
    one.write({ 'loose.txt': 'loose\n' });
  });
  const tip = repo.rev('work');
  expect(await codeOf(create(repo, 'work', { ifExists: 'fail' }))).toBe('BRANCH_EXISTS');
  expect(await codeOf(create(repo, 'work', { ifExists: 'fresh', from: 'nowhere' }))).toBe('INVALID_REF');
  expect(await codeOf(create(repo, 'work', { ifExists: 'reset' as never }))).toBe('INVALID_ARGUMENT');
  expect(await codeOf(create(tree, 'work', { ifExists: 'fresh' }))).toBe('BRANCH_IN_USE');
  expect(await codeOf(create(repo, 'main', { ifExists: 'fresh' }))).toBe('BRANCH_IN_USE');
  expect([repo.rev('work'), tree.read('loose.txt'), repo.refs('refs/coppice/saved')]).toEqual([tip, 'loose\n', []]);

  repo.write({ 'mine.txt': 'mine\n' });
  const { json } = await coppiceJson(repo, 'create', '-b', 'work', '--if-exists', 'fresh', '--metadata', 'try=2');
  expect(json).toMatchObject({ adopted: false, replayed: [{ path: 'mine.txt' }], metadata: { try: '2' } });
  expect(repo.rev('work^')).toBe(repo.rev('main'));
  const [commits, loose] = repo.refs('refs/coppice/saved');
  expect([repo.rev(commits), repo.show(loose, 'loose.txt')]).toEqual([tip, 'loose\n']);
  expect(json.warnings).toEqual([expect.stringContaining(loose), expect.stringContaining(commits)]);
  expect(await codeOf(create(repo, 'work', { ifExists: 'fresh' }))).toBe('WORKTREE_HELD');
});

test('a fresh create that fails puts the delivered branch back, or says where it is', async () => {
  const repo = makeRepo();
  await delivered(repo, 'work', (tree) => tree.write({ 'old.txt': 'old\n' }), { ifExists: 'fail' });
  const before = await provider().listDelivered({ repo: repo.path });
  repo.write({ '.coppice.yaml': 'setup: exit 1\n' });

  expect(await codeOf(create(repo, 'work', { ifExists: 'fresh' }))).toBe('SETUP_FAILED');
  expect(await provider().listDelivered({ repo: repo.path })).toEqual(before);

  const tip = repo.rev('work');
  repo.write({ '.coppice.yaml': 'setup: git commit -q --allow-empty -m setup; exit 1\n' });
  const error = await failureOf(create(repo, 'work', { ifExists: 'fresh' }));
  const saved = repo.refs('refs/coppice/saved').find((ref) => repo.rev(ref) === tip);
  expect(error).toMatchObject({ code: 'SETUP_FAILED', warnings: [expect.stringContaining(`work-old ${saved}`)] });
});

test("pull continues the remote's branch, and only ever moves a local one forward", async () => {
  const origin = new Origin({ 'a.txt': 'a\n', '.gitignore': '*.log\n' });
  const repo = origin.clone();
  const pull = (options = {}) => create(repo, 'work', { pull: true, ...options });
  await (await pull()).discard();
  const first = origin.publish('refs/heads/work', { 'one.txt': '1\n' });
  expect(await codeOf(pull({ ifExists: 'fail' }))).toBe('BRANCH_EXISTS');
  expect(await codeOf(pull({ ports: ['not a name'] }))).toMatch(/^INVALID/);
  expect(repo.branches()).toEqual(['main']);
  const run = await pull();
  expect([run.baseCommit, inside(run).read('one.txt')]).toEqual([first, '1\n']);
  await run.finalize();

  origin.publish('refs/heads/work', { 'two.txt': '2\n' });
  const moved = await pull();
  const tree = inside(moved).write({ 'a.txt': 'edited\n', 'three.txt': 'in the way\n' });
  expect(tree.read('two.txt')).toBe('2\n');
  await moved.release();

  const third = origin.publish('refs/heads/work', { 'three.txt': '3\n' });
  expect([await codeOf(pull()), tree.read('three.txt')]).toEqual(['WORKTREE_DIRTY', 'in the way\n']);
  tree.write({ 'three.txt': null });
  const adopted = await pull();
  expect([repo.rev('work'), tree.read('three.txt'), tree.read('a.txt')]).toEqual([third, '3\n', 'edited\n']);
  const { commit } = await adopted.finalize();
  await (await pull()).finalize();

  origin.publish('refs/heads/work', { 'four.txt': '4\n' });
  expect([await codeOf(pull()), repo.rev('work')]).toEqual(['BRANCH_DIVERGED', commit]);
});
