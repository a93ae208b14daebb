// A branch goes on after its work was taken.
import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { apply, deliver, diff, listDelivered, text } from '../../../../fixtures/delivery.ts';
import { BIN, failureOf, makeRepo, readCheckout, readFiles, start, startRun } from '../../../../fixtures/index.ts';

test.each(['kept', 'undone'])(
  'a branch that goes on after an apply which was %s can be applied again',
  async (fate) => {
    const repo = makeRepo({ a: text() });
    await deliver(repo, { a: text({ 1: 'first', 10: 'first' }), draft: 'd' });
    await apply(repo);
    await deliver(repo, { a: text({ 1: 'second', 10: 'first' }), draft: null });
    if (fate === 'undone') repo.write({ a: text(), draft: null });
    expect(await listDelivered(repo)).toMatchObject([{ applied: false }]);

    await apply(repo);

    expect(repo.read('a')).toBe(text({ 1: 'second', 10: 'first' }));
    expect(existsSync(repo.file('draft'))).toBe(false);
  },
);

test('what the user rejected of an apply stays out of the next', async () => {
  const repo = makeRepo({ a: text(), wanted: 'w' });
  await deliver(repo, { a: text({ 1: 'first', 10: 'rejected' }), junk: 'j', wanted: null });
  await apply(repo);
  repo.write({ a: text({ 1: 'first' }), junk: null, wanted: 'w' });
  await deliver(repo, { a: text({ 1: 'second', 10: 'rejected' }) });

  const { warnings } = await apply(repo);

  expect(readFiles(repo.path)).toEqual({ a: `file ${text({ 1: 'second' })}`, wanted: 'file w' });
  expect(warnings).toEqual([expect.stringContaining('a, junk, wanted')]);
});

test('work that was undone, and that an edit now stands in the way of, is not applied in part', async () => {
  const repo = makeRepo({ a: text() });
  await deliver(repo, { a: text({ 5: 'run' }), lib: 'l' });
  await apply(repo);
  const before = readCheckout(repo.write({ a: text({ 5: 'mine' }), lib: null }));
  await deliver(repo, { user: 'of lib' });

  expect(await failureOf(apply(repo))).toMatchObject({ code: 'APPLY_CONFLICT', files: ['a'] });
  expect(readCheckout(repo)).toEqual(before);
});

test.each(['release', 'finalize'])('what a kept run takes back before its %s goes from the checkout', async (end) => {
  const repo = makeRepo({ a: text() });
  const first = await startRun(repo);
  first.tree.write({ a: text({ 1: 'draft', 10: 'bug' }), debug: 'd' });
  await first.release();
  await apply(repo);
  const second = await startRun(repo);
  second.tree.write({ a: text({ 1: 'final' }), debug: null });
  await second[end]();

  await apply(repo);

  expect(readFiles(repo.path)).toEqual({ a: `file ${text({ 1: 'final' })}` });
});

test('work that was applied before it was committed counts as applied, but not for a new branch of that name', async () => {
  const repo = makeRepo();
  const run = await startRun(repo);
  run.tree.write({ first: 'f' });
  await apply(repo);
  await run.finalize();
  expect(await listDelivered(repo)).toMatchObject([{ applied: true }]);

  repo.git('branch', '-D', 'work');
  await deliver(repo, { second: 's' }, { from: 'main' });

  expect((await apply(repo)).files).toEqual([{ path: 'second', status: 'added' }]);
});

test('work that was merged with git and then edited is not applied again', async () => {
  const repo = makeRepo({ a: text() });
  await deliver(repo, { a: text({ 5: 'run' }) });
  repo.git('merge', '-q', 'work');
  repo.commit({ a: text({ 5: 'edited' }) });
  await deliver(repo, { more: 'm' });

  expect((await apply(repo)).files).toEqual([{ path: 'more', status: 'added' }]);
});

test.each(['clean', 'dirty'])(
  'commits that the user merges into the branch of a %s source are told apart',
  async (source) => {
    const repo = makeRepo().write(source === 'dirty' ? { mine: 'm' } : {});
    await deliver(repo, { run: 'r' });
    repo.git('clean', '-qf');
    repo.commit({ other: 'o' });
    repo.git('switch', '-q', 'work');
    repo.git('merge', '-q', '--no-edit', 'main');
    repo.git('switch', '-q', 'main');

    expect(await diff(repo)).toMatchObject({ files: [{ path: 'run' }], warnings: [] });
  },
);

test('the way out of a conflict brings the work and not the baseline', async () => {
  const repo = makeRepo({ a: text() }).write({ secret: 's' });
  await deliver(repo, { a: text({ 5: 'run' }), added: 'n' });
  const { hint } = await failureOf(apply(repo.write({ a: text({ 5: 'mine' }), secret: null })));
  const command = /`coppice (apply work --3way)`/.exec(hint)[1];

  await start('sh', ['-c', `"$0" "$1" ${command}`, process.execPath, BIN], { cwd: repo.path }).done;

  expect(repo.status()).toEqual([' M a', '?? added']);
});

test('an apply is remembered when a later run takes the baseline out', async () => {
  const repo = makeRepo({ 'a.txt': text() }).write({ 'mine.txt': 'm\n' });
  await deliver(repo, { 'a.txt': text({ 5: 'first' }) });
  await apply(repo);
  await deliver(repo, { 'a.txt': text({ 5: 'second' }) }, { withoutBaseline: true });

  await apply(repo);

  expect(repo.read('a.txt')).toBe(text({ 5: 'second' }));
});
