import { existsSync, lstatSync, readdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { diff } from '../../../../fixtures/delivery.ts';
import {
  findLitter,
  freshPath,
  makeRepo,
  Repo,
  readCheckout,
  startRun,
  writeScript,
} from '../../../../fixtures/index.ts';
import { HAS_SANDBOX, say } from '../../../../fixtures/sandbox.ts';
import { work } from '../../../../fixtures/sandbox-git.ts';
import { addGitConfig, makeSuperproject, provider } from '../../../../fixtures/worktrees.ts';

describe.skipIf(!HAS_SANDBOX)('what a run does with git stays its own', () => {
  test.for([
    { sandbox: true, popped: ['one', 'two'] },
    { sandbox: false, popped: ['two', 'one'] },
  ])('with sandbox: $sandbox, two runs that stash and pop get $popped', async ({ sandbox, popped }) => {
    const repo = makeRepo();
    const runs = [await startRun(repo, { branch: 'one', sandbox }), await startRun(repo, { branch: 'two', sandbox })];

    for (const run of runs) await work(run, `echo ${run.branch} > a.txt; git stash`);
    for (const run of runs) await work(run, 'git stash pop');
    for (const run of runs) await run.finalize();

    expect(runs.map(({ branch }) => repo.show(branch, 'a.txt').trim())).toEqual(popped);
  });

  test("its user.email, core.bare, hook and deletions of refs miss the clone, which a plain run's do not", async () => {
    const repo = makeRepo().hook('commit-msg', 'echo hooked >> "$1"');
    repo.git('branch', 'mine');
    repo.write({ 'a.txt': 'stashed\n' }).git('stash', '-q');
    const before = readCheckout(repo);
    const careless = `git config user.email bot@example.com; commit own
      ln -s "$PWD/own" "$(git rev-parse --git-path hooks)/pre-commit"
      git stash clear; git branch -D mine; echo left > left.txt; git config core.bare true`;

    const run = await startRun(repo, { sandbox: true });
    await work(run, careless);
    const outcome = await run.finalize();

    expect(outcome).toMatchObject({ files: [{ path: 'left.txt' }, { path: 'own' }], warnings: [] });
    expect(repo.git('log', '-1', '--format=%ae %B', 'work^')).toBe('bot@example.com own\nhooked');
    expect([readCheckout(repo), findLitter(repo)]).toEqual([before, ['mine', 'work']]);

    await work(await startRun(repo, { branch: 'plain' }), careless);
    expect(repo.read('.git/config')).toMatch(/bare = true.*bot@example.com/s);
    expect([lstatSync(repo.file('.git/hooks/pre-commit')).isSymbolicLink(), repo.branches()]).toEqual([
      true,
      ['main', 'plain', 'work'],
    ]);
  });

  test("aborting its rebase from outside does not move the user's branch of the same name", async () => {
    const repo = makeRepo();
    const run = await startRun(repo, { sandbox: true });
    await work(
      run,
      'commit a.txt; git switch -qc topic main; echo other > a.txt; git commit -qam other; ! git rebase work',
    );
    const users = repo.commit({ 'mine.txt': 'm\n' });
    repo.git('branch', 'topic');

    run.tree.git('rebase', '--abort');

    expect([repo.rev('topic'), run.tree.read('a.txt')]).toEqual([users, 'other\n']);
  });

  test('no program that it names in a config or a hook is started outside the sandbox', async () => {
    const repo = makeSuperproject();
    const lib = new Repo(repo.file('lib'));
    addGitConfig('[filter "users"]\nclean = tr a-z A-Z');
    const log = freshPath('started');
    const program = writeScript(freshPath('program'), `{ echo "$0 $*" >> '${log}'; } 2>/dev/null; cat`);
    const run = await startRun(repo, { sandbox: true });

    await work(
      run,
      `git init -q vendor; (cd vendor; commit a.txt); git add vendor; git worktree add -q --detach /tmp/helper
      for place in vendor lib/deep lib .; do (
        cd $place; commit own; echo 'own filter=runs' >> .gitattributes; echo '*.up filter=users' >> .gitattributes
        echo OWN > own; echo text > a.up
        hooks=$(git rev-parse --git-path hooks); mkdir -p "$hooks"
        for hook in pre-commit post-commit post-index-change reference-transaction; do cp '${program}' "$hooks/$hook"; done
        for key in filter.runs.clean filter.users.clean core.fsmonitor gpg.program; do git config $key '${program}'; done
        for key in filter.runs.required commit.gpgsign log.showSignature; do git config $key true; done
      ) done`,
    );
    const options = { repo: repo.path };
    await provider().list({ ...options, details: true });
    await provider().status(options);
    await diff(repo);
    run.tree.write({ 'vendor/.git': null });
    const { warnings } = await run.finalize();

    expect(existsSync(log)).toBe(false);
    expect(warnings).toContainEqual(expect.stringContaining('does not start outside the sandbox: users, runs.'));
    expect(lib.show(repo.rev('work:lib'), 'a.up')).toBe('TEXT\n');
    expect([repo.show('work', 'own'), lib.show(repo.rev('work:lib'), 'own')]).toEqual(['OWN\n', 'OWN\n']);
  });

  test('many loose refs and objects are packed first, and its own info/exclude hides nothing', async () => {
    const names = Array.from({ length: 600 }, (_, at) => `many-${at}`);
    const repo = makeRepo(Object.fromEntries(names.map((name) => [name, name])));
    repo.write(
      Object.fromEntries(names.map((name) => [`.git/refs/tags/${name}`, `${repo.read('.git/refs/heads/main')}`])),
    );
    const folders = readdirSync(repo.file('.git/objects'));
    const run = await startRun(repo.write({ '.git/info/exclude': '' }), { sandbox: true });

    // Another git fails if the folder goes in which it is about to write an object.
    expect(readdirSync(repo.file('.git/objects'))).toEqual(expect.arrayContaining(folders));
    await work(run, 'git fsck; echo new > new; echo new >> "$(git rev-parse --git-path info/exclude)"');

    expect(await say(run, 'git tag | grep -c many; git status --short')).toBe('600');
    expect([readdirSync(repo.file('.git/refs/tags')), repo.git('count-objects')]).toEqual([
      [],
      expect.stringMatching(/^0 /),
    ]);
    expect(await run.finalize()).toMatchObject({ files: [{ path: 'new' }], warnings: [] });
  });

  test('it can start from a linked worktree, and its gc keeps what it borrows', async () => {
    const repo = makeRepo();
    const source = new Repo(freshPath('linked'));
    repo.git('worktree', 'add', '-q', '-b', 'feature', source.path);
    source.commit({ 'feature.txt': 'f\n' });
    const run = await startRun(source.write({ 'a.txt': 'dirty\n' }), { sandbox: true });

    await work(run, 'commit own; git gc -q --prune=now');

    expect(await say(run, 'git fsck --no-dangling; git show HEAD:a.txt feature:feature.txt')).toBe('dirty\nf');
    expect(await run.finalize()).toMatchObject({ files: [{ path: 'own' }], warnings: [] });
  });
});
