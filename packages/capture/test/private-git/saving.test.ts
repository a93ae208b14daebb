import { readdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { failureOf, findLitter, makeRepo, startRun } from '../../../../fixtures/index.ts';
import { needsGit } from '../../../../fixtures/newer-git.ts';
import { HAS_SANDBOX, say } from '../../../../fixtures/sandbox.ts';
import { EVERY_KIND, EVERY_KIND_SAVED, expectCleanGc, listSaved, work } from '../../../../fixtures/sandbox-git.ts';
import { provider } from '../../../../fixtures/worktrees.ts';

for (const [refs, needs, flags] of [
  ['files', {}, []],
  ['reftable', needsGit(2, 45), ['--ref-format=reftable']],
] as const) {
  describe.skipIf(!HAS_SANDBOX)(`a sandboxed run, with refs in ${refs}`, () => {
    test(
      'delivers its branch, and every other commit is saved and named, while the user collects garbage',
      needs,
      async () => {
        const repo = makeRepo(undefined, ...flags);
        repo.git('switch', '-qc', 'doomed');
        repo.commit({ 'doomed.txt': 'd\n' });
        repo.git('switch', '-q', 'main');
        repo.write({ 'a.txt': "the user's\n" }).git('stash', '-q');
        const run = await startRun(repo, { sandbox: true });
        expect(await say(run, 'git stash list')).toBe('');
        repo.git('branch', '-D', 'doomed');
        repo.git('reflog', 'expire', '--expire=now', 'HEAD');
        expectCleanGc(repo);

        await work(
          run,
          `git cherry-pick doomed; ${EVERY_KIND}; git gc -q --prune=now; echo staged > staged; git add staged`,
        );
        expectCleanGc(repo);
        const { files, warnings } = await run.finalize();
        expectCleanGc(repo);

        expect(files.map(({ path }) => path)).toEqual(['doomed.txt', 'first', 'last', 'staged']);
        expect(listSaved(repo)).toEqual(EVERY_KIND_SAVED);
        for (const ref of repo.refs('refs/coppice/saved')) expect(warnings.join()).toContain(ref);
        expect([repo.lines('stash', 'list').length, repo.refs('refs/tags')]).toEqual([1, []]);
        expect(findLitter(repo)).toEqual(['work', ...repo.refs('refs/coppice/saved')]);
      },
    );

    test('is kept in a half-done rebase, which can be finished outside or by the next run', needs, async () => {
      const repo = makeRepo(undefined, ...flags);
      for (const [branch, finisher] of [
        ['one', 'user'],
        ['two', 'run'],
      ]) {
        const run = await startRun(repo, { branch, sandbox: true });
        await work(
          run,
          `commit a.txt; git switch -qc other main; echo other > a.txt; git commit -qam other; git switch -q ${branch}; ! git rebase other`,
        );
        expect((await failureOf(run.finalize())).message).toContain('middle of git rebase');
        expectCleanGc(repo);

        run.tree.write({ 'a.txt': 'both\n' });
        const finish = ['-c', 'core.editor=true', 'rebase', '--continue'];
        const next = await startRun(repo, { branch });
        if (finisher === 'run') await work(next, `git add a.txt; git ${finish.join(' ')}`);
        else for (const args of [['add', 'a.txt'], finish]) run.tree.git(...args);
        expect(await say(next, 'git status --short --branch')).toBe(`## ${branch}`);
        await next.finalize();

        expect(repo.lines('log', '--format=%s', branch)).toEqual(['a.txt', 'other', 'first']);
        expect(repo.show(branch, 'a.txt')).toBe('both\n');
      }
    });

    test(
      'is synced and landed after a release, and its next run keeps the stash and sees new commits',
      needs,
      async () => {
        const repo = makeRepo(undefined, ...flags);
        const options = { repo: repo.path };
        const run = await startRun(repo, { sandbox: true });
        await work(run, 'commit own; echo stashed > a.txt; git stash -q; git config own.key kept; echo left > left');
        expect((await run.release()).warnings).toEqual([expect.stringContaining('git stash apply')]);
        repo.commit({ 'later.txt': 'l\n' });

        await provider().sync('work', options);
        const next = await startRun(repo);
        expect(next).toMatchObject({ sandboxed: true, warnings: [] });
        expect(await say(next, 'git status --short; git config own.key; git diff --name-only main HEAD')).toBe(
          '?? left\nkept\nown',
        );
        await work(next, 'git stash pop; git commit -qam popped');
        await next.release();
        await provider().land('work', options);

        expect(repo.filesAt('main')).toEqual(['a.txt', 'later.txt', 'left', 'own', 'src/b.txt']);
        expect(repo.read('a.txt')).toBe('stashed\n');
      },
    );

    test.for(['HEAD', 'config'])(
      'has its commits saved and its files delivered after it wrecks its %s',
      needs,
      async (name) => {
        const repo = makeRepo(undefined, ...flags);
        const run = await startRun(repo, { sandbox: true });
        await work(
          run,
          `git switch -qc side; commit on-side; git switch -q --detach work; commit away; git switch -q work
        commit own; echo left > left; echo '[' > "$(git rev-parse --git-path ${name})"`,
        );

        const { files, warnings } = await run.finalize();

        expect(files.map(({ path }) => path)).toEqual(['left', 'own']);
        expect(listSaved(repo).sort()).toEqual(['detached away', 'detached on-side', 'detached own']);
        expect(warnings.join()).toContain(readdirSync(repo.file('.git/coppice/damaged'))[0]);
        expectCleanGc(repo);
      },
    );
  });
}

test.skipIf(!HAS_SANDBOX)(
  'a saved tag is as old as its saving, whatever it names and whenever it was made',
  async () => {
    const repo = makeRepo();
    const run = await startRun(repo, { sandbox: true });
    await work(run, 'git tag blob HEAD:a.txt; GIT_COMMITTER_DATE=2001-01-01T00:00 git tag -a -m old old');
    await run.finalize();
    const { saved } = await provider().prune({ repo: repo.path, expireSaved: '1d' });
    expect(saved.map(({ branch }) => branch)).toEqual(['work', 'work']);
    await provider().prune({ repo: repo.path, expireSaved: 0 });
    expect(repo.refs('refs/coppice/saved')).toEqual([]);
  },
);
