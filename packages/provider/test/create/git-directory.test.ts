// What git and its filters keep for each git directory, of which a worktree has its own.
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import {
  coppice,
  findProgram,
  freshPath,
  inside,
  makeRepo,
  Repo,
  readCheckout,
  testHome,
} from '../../../../fixtures/index.ts';
import { addGitConfig, create, expectRoundTrip, provider } from '../../../../fixtures/worktrees.ts';

/** A filter that, like transcrypt, is a script in the git directory. It swaps the case of letters. */
function addVault(repo) {
  const state = new Repo(repo.git('rev-parse', '--absolute-git-dir'));
  state.write({ 'vault/swap': 'tr a-zA-Z A-Za-z\n' });
  for (const step of ['clean', 'smudge'])
    repo.git('config', `filter.vault.${step}`, 'sh "$(git rev-parse --git-dir)/vault/swap"');
  repo.git('config', 'filter.vault.required', 'true');
  repo.commit({ '.gitattributes': 'secret filter=vault\n', secret: 'plain\n' });
  return repo;
}

test("a filter's state reaches a worktree that is made from a spare, and the worktree's submodules", async () => {
  const repo = addVault(makeRepo());
  repo.git('submodule', '-q', 'add', makeRepo().path, 'lib');
  const lib = addVault(new Repo(repo.file('lib')));
  repo.commit();
  expect((await provider().warm({ repo: repo.path, count: 1 })).spares).toHaveLength(1);

  const worktree = await create(repo);
  const tree = inside(worktree);
  expect([tree.read('secret'), tree.read('lib/secret')]).toEqual(['plain\n', 'plain\n']);
  tree.write({ secret: 'outer\n', 'lib/secret': 'inner\n' });
  await worktree.finalize();

  expect([repo.show('work', 'secret'), lib.show(repo.rev('work:lib'), 'secret')]).toEqual(['OUTER\n', 'INNER\n']);
});

test.skipIf(!findProgram('git-crypt'))(
  "git-crypt works in a run, whose `git-crypt lock` leaves the user's key",
  async () => {
    const repo = makeRepo();
    repo.git('crypt', 'init');
    repo.commit({ '.gitattributes': '*.txt filter=git-crypt\n', 'secret.txt': 'plain\n' });
    repo.git('add', '--renormalize', '.');
    repo.commit();

    await expectRoundTrip(repo.write({ 'secret.txt': 'edited\n' }));
    inside(await create(repo, 'locks')).git('crypt', 'lock');

    expect(repo.show('work', 'by-the-run.txt')).toMatch(/^\0GITCRYPT/);
    expect(existsSync(repo.file('.git/git-crypt/keys/default'))).toBe(true);
  },
);

function includeIf(condition, text) {
  const file = freshPath('config');
  writeFileSync(file, text);
  addGitConfig(`[includeIf "${condition}"]\npath = ${file}`);
}

const AT_WORK = '[user]\nemail = work@example.com\n';

const WAYS = {
  'an include for its git directory': (repo, text) => includeIf(`gitdir:${repo.path}/.git`, text),
  'an include for its branch': (_repo, text) => includeIf('onbranch:main', text),
  'its config.worktree': (repo, text) =>
    repo.write({ '.git/config.worktree': text }).git('config', 'extensions.worktreeConfig', 'true'),
};

test.skipIf(!findProgram('ssh-keygen')).each(Object.keys(WAYS))(
  "the run's commits and a finalize from another process have the author and signature that the checkout has from %s",
  async (way) => {
    const [repo, key] = [makeRepo(), freshPath('key')];
    execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-f', key]);
    WAYS[way](repo, `${AT_WORK}signingKey = ${key}\n[gpg]\nformat = ssh\n[commit]\ngpgSign = true\n`);
    const readUsers = () => [readCheckout(repo), readFileSync(testHome().gitConfig, 'utf8')];
    const before = readUsers();

    const worktree = await create(repo);
    await worktree.exec('sh', ['-c', 'git commit -q --allow-empty -m own && echo more > a.txt']);
    await worktree.release();
    await coppice(repo, 'finalize', 'work');

    expect(repo.lines('log', '--format=%ae %ce', 'main..work')).toEqual(
      Array(2).fill('work@example.com work@example.com'),
    );
    for (const commit of ['work', 'work^']) expect(repo.git('cat-file', 'commit', commit)).toContain('SSH SIGNATURE');
    expect(readUsers()).toEqual(before);
  },
);

test("the checkout's identity reaches a submodule as the submodule has it, and no other repository", async () => {
  const [repo, other] = [makeRepo(), makeRepo()];
  repo.git('submodule', '-q', 'add', makeRepo().path, 'lib');
  repo.commit();
  includeIf(`gitdir:${repo.path}/.git`, AT_WORK);
  includeIf(`gitdir:${repo.path}/.git/modules/lib`, '[user]\nemail = lib@example.com\n');

  const script = 'for folder in . lib "$0"; do git -C "$folder" config user.email; done';
  const { stdout } = await (await create(repo)).exec('sh', ['-c', script, other.path]);

  expect(stdout.trim().split('\n')).toEqual(['work@example.com', 'lib@example.com', 'test@example.com']);
});

test("an include for the run's own branch stands, and a setting that cannot be carried over is named", async () => {
  const repo = makeRepo();
  includeIf('onbranch:main', '[core]\nautocrlf = input\n');
  includeIf('onbranch:work', AT_WORK);

  const worktree = await create(repo);

  expect((await worktree.exec('git', ['config', 'user.email'])).stdout.trim()).toBe('work@example.com');
  expect(worktree.warnings).toEqual([expect.stringContaining('not in the worktree: core.autocrlf.')]);
});
