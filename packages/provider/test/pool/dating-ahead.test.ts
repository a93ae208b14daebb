import { existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { WorktreeProvider } from 'coppice';
import { expect, test } from 'vitest';
import { freshPath, inside, makeRepo, startRun, until } from '../../../../fixtures/index.ts';

const WORDS = ['undone', 'committed', 'hidden', 'other'];
const FILES = {
  ...Object.fromEntries(WORDS.map((word) => [word, 'original\n'])),
  ...Object.fromEntries(Array.from({ length: 1001 }, (_, at) => [`many/${at}`, `${at}`])),
};

/** As make does it: the output is written unless it is at least as new as its source. */
function build(checkout, name, shared) {
  const [source, output] = [checkout.file(name), shared.file(name)];
  if (!existsSync(output) || statSync(source).mtimeMs > statSync(output).mtimeMs)
    writeFileSync(output, readFileSync(source));
  return shared.read(name);
}

/** A clone with one spare that its scrub has dated. */
async function prepare() {
  const [repo, shared] = [makeRepo(FILES), inside({ path: freshPath() }).write({ '.keep': '' })];
  const [spare] = (await new WorktreeProvider().warm({ repo: repo.path, count: 1 })).spares;
  return { repo, shared, dated: statSync(join(spare.path, 'tree/many/7')).mtimeMs };
}

const nextSecond = (start = Math.floor(Date.now() / 1000)) => until(() => Date.now() > (start + 1) * 1000 + 50);

test('a claim dates the files that the source has had with other content since the scrub, and no others', async () => {
  const [repo, shared] = [makeRepo(FILES), inside({ path: freshPath() }).write({ '.keep': '' })];
  // A claim also dates what changed in the source just before the scrub.
  await nextSecond(Math.floor(Date.now() / 1000) + 2);
  repo.git('update-index', '--assume-unchanged', 'hidden');
  const first = await startRun(repo);
  build(first.tree.write({ other: 'by the last run\n' }), 'other', shared);
  await first.discard();
  const list = () => new WorktreeProvider().listSpares({ repo: repo.path });
  await until(async () => (await list())[0].ready);
  const dated = statSync(join((await list())[0].path, 'tree/many/7')).mtimeMs;
  build(repo.write({ committed: 'experiment\n' }), 'committed', shared);
  repo.git('commit', '-qam', 'experiment');
  repo.git('revert', '--no-edit', 'HEAD');
  for (const name of ['undone', 'hidden']) {
    build(repo.write({ [name]: 'experiment\n' }), name, shared);
    repo.write({ [name]: 'original\n' });
  }
  await nextSecond();

  const { tree } = await startRun(repo);

  expect(WORDS.map((name) => build(tree, name, shared))).toEqual(WORDS.map(() => 'original\n'));
  expect(statSync(tree.file('many/7')).mtimeMs).toBe(dated);
  expect(tree.write({ 'many/8': 'x' }).lines('diff-files', '--name-only')).toEqual(['many/8']);
});

test.each(['is still there', 'has been removed'])('a claim dates every file if another worktree %s', async (fate) => {
  const { repo, shared, dated } = await prepare();
  const other = inside({ path: freshPath() });
  repo.git('worktree', 'add', '-q', '--detach', '--no-checkout', other.path);
  build(other.write({ other: 'experiment\n' }), 'other', shared);
  if (fate === 'has been removed') repo.git('worktree', 'remove', '--force', other.path);
  await nextSecond();
  const messages = [];
  const logger = { info() {}, warn() {}, debug: (_fields, message) => messages.push(message) };

  const tree = inside(await new WorktreeProvider({ logger }).create({ repo: repo.path }));

  expect(build(tree, 'other', shared)).toBe('original\n');
  expect(statSync(tree.file('many/7')).mtimeMs).toBeGreaterThan(dated);
  expect(messages).toContain('dating every file of a spare');
});
