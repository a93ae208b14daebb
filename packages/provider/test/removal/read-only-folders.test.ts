import { chmodSync, existsSync, readdirSync } from 'node:fs';
import { basename } from 'node:path';
import { expect, test } from 'vitest';
import { findLitter, inside, makeRepo, testHome } from '../../../../fixtures/index.ts';
import { coppiceAsOrdinaryUser, HAS_ORDINARY_USER } from '../../../../fixtures/ordinary-user.ts';

const asOrdinaryUser = test.skipIf(!HAS_ORDINARY_USER);
const create = async (repo) => (await coppiceAsOrdinaryUser(repo, 'create', '--branch', 'work')).json;

/** Makes a read-only folder with a file in it. */
function addReadOnlyFolder(path, name) {
  chmodSync(
    inside({ path })
      .write({ [`${name}/locked-in`]: '' })
      .file(name),
    0o500,
  );
}

asOrdinaryUser('a worktree whose own folder is read-only is delivered and removed', async () => {
  const repo = makeRepo();
  const worktree = await create(repo);
  inside(worktree).write({ 'work.txt': 'work' });
  chmodSync(worktree.path, 0o555);

  expect((await coppiceAsOrdinaryUser(repo, 'finalize', 'work')).json).toMatchObject({ branch: 'work', warnings: [] });
  expect([existsSync(worktree.path), repo.show('work', 'work.txt')]).toEqual([false, 'work']);
});

asOrdinaryUser.each(['finalize', 'discard'])(
  'read-only folders in the state folder, TMPDIR and a cache are deleted at %s',
  async (end) => {
    const repo = makeRepo({ '.gitignore': 'node_modules\n' });
    const { path, env } = await create(repo);
    addReadOnlyFolder(env.COPPICE_STATE_DIR, 'x');
    addReadOnlyFolder(env.TMPDIR, 'x');
    addReadOnlyFolder(path, 'node_modules/x');

    expect((await coppiceAsOrdinaryUser(repo, end, 'work')).json.warnings).toEqual([]);
    expect([env.COPPICE_STATE_DIR, env.TMPDIR, path].filter(existsSync)).toEqual([]);
    expect(readdirSync(testHome().root, { recursive: true }).map((file) => basename(file))).not.toContain('locked-in');
    expect(findLitter(repo)).toEqual([]);
  },
);
