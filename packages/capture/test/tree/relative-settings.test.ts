// In a worktree `.git` is a file, so a setting that names a path in it works only in the user's checkout.
import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { failureOf, findProgram, makeRepo, startRun, writeScript } from '../../../../fixtures/index.ts';

test("a filter in .git works in the checkout, in the run's commits and in Coppice's", async () => {
  const repo = makeRepo();
  writeScript(repo.file('.git/rot'), 'tr a-z n-za-m');
  for (const key of ['clean', 'smudge']) repo.git('config', `filter.rot.${key}`, '.git/rot');
  repo.commit({ '.gitattributes': '*.rot filter=rot\n', 'old.rot': 'abc\n' });
  const run = await startRun(repo);
  expect(run.tree.read('old.rot')).toBe('abc\n');

  await run.exec('sh', ['-c', 'echo def >own.rot; git add own.rot; git commit -qm own; echo ghi >left.rot']);
  await run.finalize();

  const stored = [repo.show('work', 'old.rot'), repo.show('work^', 'own.rot'), repo.show('work', 'left.rot')];
  expect(stored).toEqual(['nop\n', 'qrs\n', 'tuv\n']);
});

test('a file whose clean filter fails is not delivered unfiltered, and can still be discarded', async () => {
  const repo = makeRepo({ '.gitattributes': 'secret filter=strip\n' });
  repo.git('config', 'filter.strip.clean', 'false');
  const [kept, dropped] = [await startRun(repo), await startRun(repo, { branch: 'dropped' })];
  for (const run of [kept, dropped]) run.tree.write({ secret: 'hunter2\n' });

  expect(await failureOf(kept.finalize())).toMatchObject({
    code: 'FINALIZE_FAILED',
    message: expect.stringContaining('clean filter failed'),
  });
  expect([repo.changed('main', 'work'), kept.tree.read('secret')]).toEqual([[], 'hunter2\n']);
  expect(repo.show((await dropped.discard()).savedRef, 'secret')).toBe('hunter2\n');
});

test.skipIf(!findProgram('ssh-keygen')).each(['.git/key', 'ignored-key'])('the key %s signs', async (key) => {
  const repo = makeRepo({ '.gitignore': 'ignored-*\n' });
  execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-f', repo.file(key)]);
  for (const setting of ['gpg.format=ssh', 'commit.gpgSign=true', `user.signingKey=${key}`])
    repo.git('config', ...setting.split('='));
  const run = await startRun(repo);
  run.tree.write({ 'run.txt': 'r\n' });

  await run.finalize();

  expect(repo.git('cat-file', 'commit', 'work')).toContain('BEGIN SSH SIGNATURE');
});
