import { existsSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { failureOf, findLitter, freshPath, makeRepo, startRun } from '../../../../fixtures/index.ts';

const SECRET = 'engine-only text';

function expectNoSecretInHistory(repo) {
  expect(repo.git('log', '-p', '-m', '--text', 'work')).not.toMatch(/engine-only|coppice:(begin|end)/);
}

test("the source's sidecars are not replayed, at any depth, staged or not", async () => {
  const repo = makeRepo({ '.coppice.yaml': 'sidecars: ["*.brief"]' });
  repo.write({ '.multica/staged.json': SECRET }).git('add', '.');
  repo.write({
    '.agent_context/a.md': SECRET,
    'pkg/deep/.agent_context/b.md': SECRET,
    'pkg/x.brief': SECRET,
    'real.txt': 'real',
  });

  const run = await startRun(repo);

  expect(repo.changed('main', 'work')).toEqual(['real.txt']);
  expect(run.untrackedCount).toBe(1);
});

test('a run that has only sidecars changed nothing', async () => {
  const repo = makeRepo({ 'AGENTS.md': '# Rules\n' });
  const run = await startRun(repo);
  await run.writeSidecar('.agent_context/brief.md', SECRET);
  await run.writeSidecar('anywhere/task.json', Buffer.from(SECRET));
  await run.writeSidecarBlock('AGENTS.md', SECRET);
  await run.writeSidecarBlock('CLAUDE.md', SECRET);
  expect(run.tree.read('anywhere/task.json')).toBe(SECRET);

  expect(await run.finalize()).toMatchObject({ branch: null, trash: null, warnings: [] });
  expect(findLitter(repo)).toEqual([]);
});

test('what the run wrote into a sidecar is not delivered, and is kept in the trash', async () => {
  const repo = makeRepo();
  const run = await startRun(repo);
  await run.writeSidecar('plan.md', SECRET);
  run.tree.write({ 'plan.md': `${SECRET}, ticked off`, 'src/.multica/notes.md': 'notes', 'real.txt': 'real' });

  const { trash } = await run.finalize();

  expect(repo.changed('main', 'work')).toEqual(['real.txt']);
  expect(readFileSync(join(trash.path, 'plan.md'), 'utf8')).toContain('ticked off');
  expect(trash.files).toEqual(['plan.md', 'src/.multica/notes.md']);
});

test('files that the repository tracks in a sidecar folder are ordinary files', async () => {
  const repo = makeRepo({ '.multica/shared.json': '1' }).write({ '.multica/shared.json': '2' });
  const run = await startRun(repo);
  expect(run.tree.read('.multica/shared.json')).toBe('2');

  run.tree.write({ '.multica/shared.json': '3' });
  await run.finalize();

  expect(repo.show('work', '.multica/shared.json')).toBe('3');
});

test('sidecars that the run committed are rewritten out, and authors, dates and messages stay', async () => {
  const repo = makeRepo({ 'AGENTS.md': '# Rules\n' });
  const run = await startRun(repo);
  const untouched = run.tree.commit({ 'zero.txt': '0' }, 'Before any sidecar');
  await run.writeSidecar('brief.md', SECRET);
  await run.writeSidecarBlock('AGENTS.md', SECRET);
  run.tree.write({ 'one.txt': '1', 'a/b/.agent_context/x': SECRET }).git('add', '-A');
  run.tree.git(
    'commit',
    '-m',
    'One\n\n# With a body',
    '--cleanup=verbatim',
    '--author=Agent <agent@example.com>',
    '--date=2020-01-02T03:04:05+06:00',
  );
  run.tree.commit({ '.multica/only.json': SECRET }, 'Only a sidecar');
  run.tree.commit({}, 'Empty on purpose');
  const oldTip = run.tree.commit({ 'brief.md': null, 'two.txt': '2' }, 'Two');

  const { warnings, autoCommitted } = await run.finalize();

  expectNoSecretInHistory(repo);
  expect(autoCommitted).toBe(false);
  expect(repo.lines('log', '--format=%s', 'main..work')).toEqual([
    'Two',
    'Empty on purpose',
    'One',
    'Before any sidecar',
  ]);
  expect(repo.git('log', '-1', '--format=%an %aI %b', 'work~2')).toBe('Agent 2020-01-02T03:04:05+06:00 # With a body');
  expect(repo.rev('work~3')).toBe(untouched);
  const [saved] = repo.refs('refs/coppice/saved');
  expect(repo.rev(saved)).toBe(oldTip);
  expect(warnings[0]).toContain(saved);
});

test('sidecars are rewritten out of both sides of a merge', async () => {
  const repo = makeRepo();
  const run = await startRun(repo);
  run.tree.git('switch', '-qc', 'side');
  run.tree.commit({ 'side.txt': 's', '.agent_context/x': SECRET });
  run.tree.git('switch', '-q', 'work');
  run.tree.commit({ 'own.txt': 'o' });
  run.tree.git('merge', '-q', '--no-edit', 'side');

  await run.finalize();

  expectNoSecretInHistory(repo);
  expect(repo.changed('main', 'work')).toEqual(['own.txt', 'side.txt']);
  expect(repo.lines('rev-list', '--merges', 'work')).toHaveLength(1);
});

test('pushed commits are not rewritten: they get a removal commit and a warning', async () => {
  const repo = makeRepo().clone();
  const run = await startRun(repo);
  await run.writeSidecar('.agent_context/brief.md', SECRET);
  const pushed = run.tree.commit({ 'one.txt': '1' });
  run.tree.git('push', '-q', 'origin', 'work');

  const { warnings } = await run.finalize();

  expect(repo.rev('work^')).toBe(pushed);
  expect(repo.changed('main', 'work')).toEqual(['one.txt']);
  expect(warnings).toEqual([expect.stringMatching(/pushed.*\.agent_context\/brief\.md/)]);
});

test.each([
  ['a last newline', '# Rules\n'],
  ['no last newline', '# Rules'],
  ['CRLF', '# Rules\r\n\r\n'],
  ['no content', ''],
  ['bytes that are not UTF-8', Buffer.from('caf\xe9\n', 'latin1')],
])('a block leaves no trace in a tracked file with %s', async (_what, content) => {
  const run = await startRun(makeRepo({ 'AGENTS.md': content }));
  await run.writeSidecarBlock('AGENTS.md', 'first version');
  await run.writeSidecarBlock('AGENTS.md', `${SECRET} é\nsecond line\n`);

  expect(run.tree.read('AGENTS.md')).toContain(`${SECRET} é`);
  expect(run.tree.read('AGENTS.md')).not.toContain('first version');
  expect(await run.finalize()).toMatchObject({ branch: null, warnings: [] });
});

test.each([
  ['tracked', { 'CLAUDE.md': '# Rules' }, 'Before\n# Rules\nAfter\n'],
  ['new', { 'a.txt': 'a' }, 'Before\nAfter\n'],
])("the run's own edits around a block in a %s file are delivered", async (_what, files, expected) => {
  const repo = makeRepo(files);
  const run = await startRun(repo);
  await run.writeSidecarBlock('CLAUDE.md', SECRET);
  run.tree.commit({ 'CLAUDE.md': `Before\n${run.tree.read('CLAUDE.md')}` });
  run.tree.write({ 'CLAUDE.md': `${run.tree.read('CLAUDE.md')}After\n` });

  await run.finalize();

  expect(repo.show('work', 'CLAUDE.md')).toBe(expected);
  expectNoSecretInHistory(repo);
});

test('a block is stripped where the run moved the file, and where a link led to it', async () => {
  const repo = makeRepo({ 'AGENTS.md': '# Rules\n' });
  symlinkSync('AGENTS.md', repo.file('CLAUDE.md'));
  const run = await startRun(repo);
  await run.writeSidecarBlock('CLAUDE.md', SECRET);
  run.tree.git('mv', 'AGENTS.md', 'RULES.md');

  await run.finalize();

  expect(repo.show('work', 'RULES.md')).toBe('# Rules\n');
  expect(repo.show('work', 'CLAUDE.md')).toBe('AGENTS.md');
});

test('what the run wrote between the markers is kept in the trash', async () => {
  const run = await startRun(makeRepo({ 'AGENTS.md': '# Rules\n' }));
  await run.writeSidecarBlock('AGENTS.md', SECRET);
  run.tree.write({ 'AGENTS.md': run.tree.read('AGENTS.md').replace(SECRET, 'a finding') });

  const { branch, trash } = await run.finalize();

  expect(branch).toBeNull();
  expect(readFileSync(join(trash.path, 'AGENTS.md'), 'utf8')).toContain('a finding');
});

test.each([
  ['the first marker is gone', /.*coppice:begin.*\n/],
  ['the last marker is gone', /.*coppice:end.*\n/],
  ['both markers are gone', /.*coppice:.*\n/g],
  ['a marker is cut', / -->/],
])('the worktree is preserved if %s', async (_what, damage) => {
  const repo = makeRepo({ 'AGENTS.md': '# Rules\n' });
  const run = await startRun(repo);
  await run.writeSidecarBlock('AGENTS.md', SECRET);
  run.tree.write({ 'AGENTS.md': run.tree.read('AGENTS.md').replace(damage, ''), 'real.txt': 'real' });

  expect(await failureOf(run.finalize())).toMatchObject({
    code: 'FINALIZE_FAILED',
    preservedPath: run.path,
    files: ['AGENTS.md'],
  });
  expect(repo.rev('work')).toBe(repo.rev('main'));

  run.tree.write({ 'AGENTS.md': '# Rules\n' });
  expect((await run.finalize()).files).toEqual([{ path: 'real.txt', status: 'added' }]);
});

test("a run that adopts a worktree still strips the first run's sidecars", async () => {
  const repo = makeRepo();
  const first = await startRun(repo);
  await first.writeSidecar('brief.md', SECRET);
  await first.writeSidecarBlock('a.txt', SECRET);
  await first.release();

  const second = await startRun(repo);
  second.tree.commit({ 'real.txt': 'real' });
  await second.finalize();

  expectNoSecretInHistory(repo);
});

test("a run that is started from another's worktree gets its work and none of its sidecars", async () => {
  const repo = makeRepo();
  const outer = await startRun(repo, { branch: 'outer' });
  await outer.writeSidecar('brief.md', SECRET);
  await outer.writeSidecarBlock('a.txt', SECRET);
  outer.tree.write({ 'real.txt': 'real' });

  await startRun(outer);

  expect(repo.changed('main', 'work')).toEqual(['real.txt']);
});

test("writeSidecar refuses tracked files, the run's files, git's files and any way out of the worktree", async () => {
  const run = await startRun(makeRepo());
  const outside = freshPath();
  symlinkSync(join(outside, '..'), run.tree.file('door'));
  symlinkSync(outside, run.tree.file('dangling'));
  run.tree.write({ 'own.txt': 'own', 'src/b.txt': null });

  for (const path of [
    'a.txt',
    'src/b.txt',
    'own.txt',
    'src',
    '.git',
    'x/.git/config',
    '../item',
    outside,
    'door/item',
    'dangling',
    '',
  ]) {
    expect((await failureOf(run.writeSidecar(path, 'x'))).code, path).toBe('INVALID_SIDECAR');
  }
  expect(existsSync(outside)).toBe(false);
  expect(run.tree.read('own.txt')).toBe('own');
});
