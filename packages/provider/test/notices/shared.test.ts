import { readlinkSync, symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import {
  coppice,
  coppiceJson,
  failureOf,
  makeRepo,
  needsGit,
  startRun,
  writeScript,
} from '../../../../fixtures/index.ts';
import { Origin } from '../../../../fixtures/remotes.ts';
import { delivered, makeSuperproject, provider } from '../../../../fixtures/worktrees.ts';
import { typeCommand } from './helpers.ts';

describe('the config', () => {
  test('has its changed keys named, with no value, and a command that undoes them', async () => {
    const repo = makeRepo();
    repo.git('config', 'user.email', 'old-secret@example.com');
    repo.git('config', 'tool.token', 'gone-secret');
    const before = repo.lines('config', '--list').sort();
    const outcome = await delivered(repo, 'work', (tree) => {
      tree.git('config', 'user.email', 'new-secret@example.com');
      tree.git('config', '--unset', 'tool.token');
      tree.git('config', 'http.extraHeader', 'added-secret');
    });
    const names = ['user.email', 'tool.token', 'http.extraheader'];
    expect(outcome.sharedChanges).toEqual(names.map((name) => ({ kind: 'config', name })));
    expect(JSON.stringify(outcome)).not.toContain('secret');
    typeCommand(outcome.warnings[0]);
    expect(repo.lines('config', '--list').sort()).toEqual(before);
  });

  test('keeps a secret that is part of a key', async () => {
    const repo = makeRepo();
    const before = repo.read('.git/config');
    const key = 'url.https://me:secret@example.com/.insteadOf';
    const outcome = await delivered(repo, 'work', (tree) => tree.git('config', key, 'x'));
    expect(JSON.stringify(outcome)).not.toContain('secret');
    typeCommand(outcome.warnings[0]);
    expect(repo.read('.git/config')).toBe(before);
  });

  test('with core.bare set still lets the run end, and doctor and the next create name it', async () => {
    const repo = makeRepo().write({ 'a.txt': 'draft\n' });
    const path = (await coppice(repo, 'create', '-b', 'work')).stdout.trim();
    repo.git('-C', path, 'config', 'core.bare', 'true');
    writeScript(`${path}/work.sh`, 'true');
    const { json } = await coppiceJson(repo, 'finalize', 'work');
    expect(json).toMatchObject({
      files: [{ path: 'work.sh' }],
      sourceChanges: [],
      sharedChanges: [{ name: 'core.bare' }],
    });
    expect((await startRun(repo, { branch: 'next' })).warnings).toEqual([expect.stringContaining('core.bare is true')]);
    const { findings } = await provider().doctor({ repo: repo.path });
    expect(findings).toMatchObject([{ problem: 'wrong-bare' }]);
    typeCommand(findings[0].hint);
    expect(repo.status()).toEqual([' M a.txt']);
  });

  test('that git can no longer read can be put back, and the run then ends', async () => {
    const repo = makeRepo();
    const run = await startRun(repo);
    run.tree.write({ 'work.txt': '' });
    repo.write({ '.git/config': '[broken' });
    typeCommand((await failureOf(run.finalize())).warnings[0]);
    expect(await run.finalize()).toMatchObject({ branch: 'work', sharedChanges: [] });
  });

  test("shows a submodule's registration", async () => {
    const repo = makeSuperproject();
    const { sharedChanges } = await delivered(repo, 'work', (tree) => {
      tree.git('config', '--remove-section', 'submodule.lib');
      repo.git('-C', 'lib/deep', 'config', 'user.name', 'Agent');
    });
    expect(sharedChanges).toEqual(['lib', 'lib/deep'].map((name) => ({ kind: 'submodule', name })));
  });
});

describe('hooks and info/exclude', () => {
  test('a hook that setup points into the worktree is named by the ending and by doctor, and can be put back', async () => {
    const setup = 'ln -sf "$PWD/gate" "$(git rev-parse --git-path hooks)/pre-commit"';
    const repo = makeRepo({ gate: '', '.coppice.yaml': JSON.stringify({ setup }) }).hook('pre-commit', 'exit 1');
    const { sharedChanges, warnings } = await (await startRun(repo)).finalize();
    expect(sharedChanges).toEqual([{ kind: 'hook', name: 'pre-commit' }]);
    expect(warnings).toEqual([expect.stringContaining("leads into the run's worktree")]);
    expect((await provider().doctor({ repo: repo.path })).findings).toMatchObject([{ problem: 'dangling-hook' }]);
    typeCommand(warnings[0]);
    expect(repo.tryGit('commit', '--allow-empty', '-m', 'x')).toBe(false);
    expect((await provider().doctor({ repo: repo.path })).findings).toEqual([]);
  });

  test('a removed link, a new hook and an edited exclude file each have a way back', async () => {
    const repo = makeRepo().hook('other', 'true').write({ '.git/info/exclude': 'mine\n' });
    symlinkSync('../../a.txt', repo.file('.git/hooks/commit-msg'));
    const { sharedChanges, warnings } = await delivered(repo, 'work', () =>
      repo.write({ '.git/hooks/commit-msg': null, '.git/info/exclude': 'theirs\n' }).hook('pre-push', 'exit 1'),
    );
    expect(sharedChanges.map(({ kind, name }) => `${kind} ${name}`)).toEqual([
      'exclude info/exclude',
      'hook commit-msg',
      'hook pre-push',
    ]);
    for (const warning of warnings) typeCommand(warning);
    expect([readlinkSync(repo.file('.git/hooks/commit-msg')), repo.read('.git/info/exclude')]).toEqual([
      '../../a.txt',
      'mine\n',
    ]);
    expect(() => repo.read('.git/hooks/pre-push')).toThrow();
  });

  test('doctor finds a script and a core.hooksPath that name a worktree', async () => {
    const repo = makeRepo();
    const run = await startRun(repo);
    const messages = async () => (await provider().doctor({ repo: repo.path })).findings.map(({ message }) => message);
    repo.hook('pre-push', `exec "${run.path}/.venv/bin/python" -m gate`);
    expect(await messages()).toEqual([expect.stringMatching(/pre-push.*will go with the worktree of work/)]);
    await run.discard();
    expect(await messages()).toEqual([expect.stringMatching(/pre-push.*not there/)]);
    repo.git('config', 'core.hooksPath', `${run.path}/hooks`);
    expect(await messages()).toEqual([expect.stringMatching(/core\.hooksPath.*not there/)]);
  });
});

for (const [format, options, flags] of [
  ['files', {}, []],
  ['reftable', needsGit(2, 45), ['--ref-format=reftable']],
] as const) {
  test(`two runs that swap their stashes are both warned, with ${format}`, options, async () => {
    const repo = makeRepo(undefined, ...flags);
    const [one, two, alone] = await Promise.all(['one', 'two', 'alone'].map((branch) => startRun(repo, { branch })));
    alone.tree.write({ 'alone.txt': 'alone\n' }).git('stash', '-qu');
    alone.tree.git('stash', 'pop', '-q');
    one.tree.write({ 'a.txt': 'first\n' }).git('stash', '-q');
    two.tree.write({ 'new.txt': 'second\n' }).git('stash', '-qu');
    for (const { tree } of [one, two]) tree.git('stash', 'pop', '-q');

    expect(await alone.finalize()).toMatchObject({ warnings: [], sharedChanges: [] });
    for (const [run, own] of [
      [one, 'a.txt'],
      [two, 'new.txt'],
    ] as const) {
      const { warnings, sharedChanges } = await run.finalize();
      expect(sharedChanges.map(({ kind }) => kind)).toEqual(['stash', 'stash']);
      expect(warnings.join()).toContain('made in another worktree');
      const ref = /git stash apply (\S+)`/.exec(warnings.join())[1];
      expect((await delivered(repo, run.branch, (tree) => tree.git('stash', 'apply', ref))).files).toContainEqual(
        expect.objectContaining({ path: own }),
      );
    }
  });
}

test('a release tells of a stash that the run dropped', async () => {
  const repo = makeRepo().write({ 'a.txt': 'stashed\n' });
  repo.git('stash', '-qm', 'mine');
  const run = await startRun(repo);
  run.tree.git('stash', 'clear');
  const { sharedChanges, warnings } = await run.release();
  expect(sharedChanges).toEqual([{ kind: 'stash', name: 'On main: mine' }]);
  typeCommand(warnings[0], repo.path);
  expect(repo.show('stash', 'a.txt')).toBe('stashed\n');
});

describe('a push by the run', () => {
  test.for(['work', 'main'])('of the baseline to %s is named, and can be taken back', async (target) => {
    const origin = new Origin();
    const repo = origin.clone().write({ 'private.txt': 'draft\n' });
    const before = origin.bare.git('show-ref');
    const { sharedChanges, warnings } = await delivered(repo, 'work', (tree) => {
      tree.commit({ 'work.txt': '' });
      tree.git('push', '-qu', 'origin', `HEAD:${target}`);
    });
    expect(sharedChanges).toEqual([{ kind: 'push', name: `origin/${target}` }]);
    typeCommand(warnings[0]);
    expect(origin.bare.git('show-ref')).toBe(before);
  });

  test('of its own work alone is no change', async () => {
    const outcome = await delivered(new Origin().clone(), 'work', (tree) => {
      tree.commit({ 'work.txt': '' });
      tree.git('push', '-qu', 'origin', 'HEAD');
    });
    expect(outcome).toMatchObject({ sharedChanges: [], warnings: [] });
  });
});
