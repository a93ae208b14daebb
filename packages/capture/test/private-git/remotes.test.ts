import { existsSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { diff } from '../../../../fixtures/delivery.ts';
import { findLitter, findProgram, freshPath, makeRepo, Repo, startRun, until } from '../../../../fixtures/index.ts';
import { needsGit } from '../../../../fixtures/newer-git.ts';
import { Origin } from '../../../../fixtures/remotes.ts';
import { HAS_SANDBOX, say } from '../../../../fixtures/sandbox.ts';
import { expectCleanGc, listSaved, work } from '../../../../fixtures/sandbox-git.ts';
import { makeSuperproject } from '../../../../fixtures/worktrees.ts';

describe.skipIf(!HAS_SANDBOX)('a sandboxed run', () => {
  for (const [version, needs] of [
    ['the git on PATH', {}],
    ['a newer git', needsGit(2, 50)],
  ] as const) {
    test(`cannot push a baseline unless that is allowed, with ${version}`, needs, async () => {
      const origin = new Origin();
      const repo = origin.clone().write({ 'secret.txt': 'secret\n' }).hook('pre-push', 'echo "the hook ran"');
      const sandbox = { write: [origin.bare.path] };
      const run = await startRun(repo, { sandbox });
      await work(run, 'commit own');

      const pushes = await say(
        run,
        `git push origin HEAD; git push --no-verify origin HEAD; git -c core.hooksPath=/dev/null push origin HEAD
        git switch -qc squashed; git reset -q --soft main; git commit -qm squashed; git push origin HEAD`,
      );
      expect(pushes.match(/(?<=uncommitted work \(the )\w+/g)).toEqual(['baseline', 'baseline', 'baseline', 'file']);
      expect(origin.bare.branches()).toEqual(['main']);
      expect(
        await say(run, 'git switch -qc clean main; git cherry-pick work; git push origin HEAD; git switch -q work'),
      ).toContain('the hook ran');
      await run.release();
      await work(await startRun(repo, { sandbox, pushBaseline: true }), 'git push origin HEAD');

      expect(origin.bare.filesAt('clean')).toEqual(['a.txt', 'own', 'src/b.txt']);
      expect(origin.bare.filesAt('work')).toContain('secret.txt');
      expect(repo.refs('refs/remotes')).toEqual(['refs/remotes/origin/HEAD', 'refs/remotes/origin/main']);
    });
  }

  test('does not take what it pulled for its own work, also while its command runs, but keeps its own tags', async () => {
    const origin = new Origin();
    const repo = origin.clone();
    origin.publish('refs/heads/main', { 'upstream.txt': 'u\n' });
    origin.bare.git('tag', 'theirs', 'main');
    const run = await startRun(repo, { sandbox: true });
    const script = 'commit own; git fetch -q; git rebase -q origin/main; git tag -a mine -m mine origin/main';
    const running = work(run, `${script}; touch "$TMPDIR/ready"; while [ -e "$TMPDIR/ready" ]; do sleep 0.05; done`);
    const ready = `${run.env.TMPDIR}/ready`;
    await Promise.race([running, until(() => existsSync(ready))]);

    expect((await diff(repo)).files).toMatchObject([{ path: 'own' }]);
    new Repo(run.env.TMPDIR).write({ ready: null });
    await running;

    expect((await run.finalize()).files).toEqual([{ path: 'own', status: 'added' }]);
    expect((await diff(repo)).files).toMatchObject([{ path: 'own' }]);
    expect([listSaved(repo), repo.refs('refs/coppice/pins')]).toEqual([['tag mine'], []]);
  });

  test('keeps the commits that it has pushed as they are, even with a sidecar in them', async () => {
    const origin = new Origin();
    const repo = origin.clone();
    const run = await startRun(repo, { sandbox: { write: [origin.bare.path] } });
    await run.writeSidecar('brief.md', 'The task\n');
    await work(run, 'git add -f brief.md; commit own; git push -q origin HEAD');

    await run.finalize();

    expect(repo.tryGit('merge-base', '--is-ancestor', origin.bare.rev('work'), 'work')).toBe(true);
    expect(repo.filesAt('work')).not.toContain('brief.md');
  });

  test.for([
    ['shallow', '--depth=1', 'git fetch -q --unshallow; git switch -qc old HEAD^; commit on-old'],
    ['partial', '--filter=blob:none', 'git switch -qc old HEAD^; commit on-old'],
  ])('builds on history that a %s clone lacks', async ([, flag, script]) => {
    const origin = new Origin();
    origin.publish('refs/heads/main', { 'a.txt': 'second\n' });
    origin.bare.git('config', 'uploadpack.allowFilter', 'true');
    const repo = new Repo(freshPath('repo'));
    origin.bare.git('clone', '-q', flag, `file://${origin.bare.path}`, repo.path);
    const run = await startRun(repo, { sandbox: true });
    await work(run, `${script}; git switch -q work; commit own`);

    expect((await run.finalize()).files).toMatchObject([{ path: 'own' }]);

    expectCleanGc(repo);
    expect(listSaved(repo)).toEqual(['branch on-old']);
    expect(repo.show(repo.refs('refs/coppice/saved')[0], 'a.txt')).toBe('a\n');
  });

  test('commits in submodules and in a worktree of its own, and all of that is saved', async () => {
    const repo = makeSuperproject();
    const run = await startRun(repo, { sandbox: true });
    await work(
      run,
      `git submodule update --init --recursive; (cd lib; commit in-lib); git commit -qam pointer
      git worktree add -q -b helper /tmp/helper; cd /tmp/helper; commit by-helper; echo left > left`,
    );

    await run.finalize();

    const lib = new Repo(repo.file('lib'));
    for (const one of [repo, lib]) expectCleanGc(one);
    expect(lib.show(repo.rev('work:lib'), 'in-lib')).toBe('in-lib\n');
    expect(repo.show(repo.refs('refs/coppice/saved/*/nested-*')[0], 'left')).toBe('left\n');
    expect(findLitter(repo)).toEqual(['work', ...repo.refs('refs/coppice/saved')]);
  });

  test.skipIf(!findProgram('git-lfs'))('sets up Git LFS, and its large files reach the clone', async () => {
    const repo = makeRepo();
    const run = await startRun(repo, { sandbox: true });
    await work(
      run,
      `git lfs install --local; git lfs track '*.bin'; git add .gitattributes; commit one.bin; echo two > two.bin`,
    );

    expect((await run.finalize()).warnings).toEqual([]);

    expect(repo.show('work', 'two.bin')).toContain('oid sha256:');
    repo.git('lfs', 'install', '--local');
    repo.git('switch', '-q', 'work');
    expect([repo.read('one.bin'), repo.read('two.bin')]).toEqual(['one.bin\n', 'two\n']);
  });
});
