// Something other than a file stands where `.gitignore` or `.gitattributes` is.
import { execFileSync, spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { BIN, failureOf, makeRepo, start, startRun } from '../../../../fixtures/index.ts';

const canMount = spawnSync('unshare', ['-rm', 'mount', '--bind', '/dev/null', BIN]).status === 0;
const RULES = { 'd/.gitattributes': 'secret filter=rot\n', 'd/.gitignore': '.env\n', 'd/secret': 'a\n', other: 'a\n' };

function createMasked(repo, file) {
  const command = [process.execPath, BIN, 'create', '--branch', 'work'];
  const script = `mount --bind /dev/null ${file}; exec "$@"`;
  return start('unshare', ['-rm', 'sh', '-ec', script, 'sh', ...command], { cwd: repo.path }).done;
}

test.skipIf(!canMount).each([
  ['d/.gitattributes', 'd/secret'],
  ['d/.gitignore', 'd/.env'],
])('with %s masked, %s does not enter a baseline', async (masked, file) => {
  const repo = makeRepo(RULES).write({ [file]: 'hunter2\n' });
  repo.git('config', 'filter.rot.clean', 'tr a-z n-za-m');

  const { stderr } = await createMasked(repo, masked);

  expect(stderr).toContain(`${masked} is masked by a device, so git cannot apply its rules to ${file}.`);
  expect(repo.branches()).toEqual(['main']);
});

test.skipIf(!canMount)('changes that a masked file has no rules for are replayed', async () => {
  const repo = makeRepo(RULES).write({ other: 'edited\n' });

  await createMasked(repo, 'd/.gitattributes');

  expect(repo.changed('main', 'work')).toEqual(['other']);
});

test('a FIFO in a subfolder fails a create and a finalize by name', async () => {
  const repo = makeRepo();
  const run = await startRun(repo, { branch: 'earlier' });
  execFileSync('mkfifo', [repo.file('src/.gitignore'), run.tree.file('src/.gitignore')]);

  expect(await Promise.all([failureOf(startRun(repo)), failureOf(run.finalize())])).toMatchObject([
    { code: 'REPLAY_FAILED', files: ['src/.gitignore'] },
    { files: ['src/.gitignore'] },
  ]);
});
