import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { freshPath, inside, makeRepo, needsGit, type Repo, readFiles } from '../../../fixtures/index.ts';
import { addGitConfig, create, provider } from '../../../fixtures/worktrees.ts';

const MEDDLING = `[status]
  showUntrackedFiles = no
  renames = copies
  short = true
  branch = true
  showStash = true
  submoduleSummary = true
  relativePaths = true
[diff]
  renames = copies
  noprefix = true
  relative = true
  external = false
  ignoreSubmodules = all
  autoRefreshIndex = false
  algorithm = patience
[color]
  ui = always
  status = always
  diff = always
  branch = always
[core]
  quotePath = true
  abbrev = 4
  pager = false
  editor = false
  untrackedCache = true
  ignoreStat = true
  checkStat = minimal
  logAllRefUpdates = false
  warnAmbiguousRefs = false
  commentChar = W
[index]
  version = 4
[feature]
  manyFiles = true
[log]
  showSignature = true
  decorate = full
  date = relative
  follow = true
[format]
  pretty = oneline
[grep]
  patternType = fixed
[i18n]
  logOutputEncoding = UTF-16
  commitEncoding = ISO-8859-1
[branch]
  autoSetupMerge = always
  sort = -committerdate
[worktree]
  guessRemote = true
[submodule]
  recurse = true
[merge]
  conflictStyle = diff3
[user]
  useConfigOnly = true
[safe]
  bareRepository = explicit
[alias]
  status = !false
  stash = !false
  worktree = !false
  hook = !false`;

test("the user's git config and locale change no result", async () => {
  const play = async (repo: Repo) => {
    const worktree = await create(repo);
    const tree = inside(worktree);
    const seen = readFiles(tree.path);
    tree.git('mv', 'src/b.txt', 'src/moved.txt');
    tree.git('commit', '-qm', 'move');
    tree.write({ 'a.txt': 'EDITED\n', 'é.txt': 'new\n', 'out.log': 'log\n' });
    const [listed] = await provider().list({ repo: repo.path, details: true });
    const { files, trash, baseCommit, commit, warnings } = await worktree.finalize();
    const stat = await provider().diffStat(baseCommit, commit, { repo: repo.path });
    const continued = await create(repo).then(async (again) => [
      again.baseCommit === baseCommit,
      await again.release(),
    ]);
    repo.git('update-ref', 'refs/heads/main', repo.git('commit-tree', '-p', 'main', '-m', 'squash', 'work^{tree}'));
    const { removed } = await provider().prune({ repo: repo.path, merged: true });
    const { saved } = await provider().prune({ repo: repo.path });
    return {
      ...{ seen, files, stat, trashed: trash?.files, warnings: warnings.length, sameBase: continued[0] },
      ...{ listed: [listed?.uncommitted, listed?.ahead], tree: repo.rev('main^{tree}') },
      ...{ removed: removed.map(({ branch }) => branch), saved: saved.map(({ branch }) => branch) },
    };
  };
  const make = () =>
    makeRepo({ 'a.txt': 'a\n', 'src/b.txt': 'b\n', '.gitignore': '*.log\n' }).write({
      'a.txt': 'edited\n',
      'new/deep.txt': 'untracked\n',
    });
  const [one, other] = [make(), make()];
  const plain = await play(one);

  addGitConfig(MEDDLING);
  Object.assign(process.env, {
    LANGUAGE: 'de',
    LC_ALL: 'C.UTF-8',
    GIT_EXTERNAL_DIFF: 'false',
    GIT_ICASE_PATHSPECS: '1',
  });

  expect(await play(other)).toEqual(plain);
  expect(plain).toMatchObject({ removed: ['work'], saved: ['work'], listed: [2, 1], sameBase: true });
});

test('a filter whose script is a tracked file works as in `git worktree add`', async () => {
  const repo = makeRepo({ '.gitattributes': 'conf filter=host\n', '.smudge': 'sed s/HOST/one/\n', conf: 'HOST\n' });
  repo.git('config', 'filter.host.smudge', 'sh .smudge');
  repo.git('config', 'filter.host.clean', 'echo HOST; cat >/dev/null');

  for (const host of ['one', 'two']) {
    const worktree = await create(repo.write({ '.smudge': `sed s/HOST/${host}/\n` }));
    expect(inside(worktree).read('conf')).toBe(`${host}\n`);
    await worktree.discard();
  }
});

test('of the hooks in the config, only post-checkout runs, once for each create', needsGit(2, 56), async () => {
  const [repo, log] = [makeRepo(), freshPath()];
  for (const event of ['post-checkout', 'post-index-change', 'reference-transaction']) {
    repo.git('config', `hook.log-${event}.event`, event);
    repo.git('config', `hook.log-${event}.command`, `sh -c 'echo ${event} >> ${log}' --`);
  }

  for (const text of ['one\n', 'two\n']) await (await create(repo.write({ 'a.txt': text }))).finalize();

  expect(readFileSync(log, 'utf8')).toBe('post-checkout\npost-checkout\n');
});
