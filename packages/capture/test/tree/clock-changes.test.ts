/** @module-tag disk */
import { expect, onTestFinished, test, vi } from 'vitest';
import { failureOf, makeRepo, startRun } from '../../../../fixtures/index.ts';

const FILES = { '.gitignore': 'out/\n*.log\n', 'word.txt': 'original\n', 'src/deep/a.txt': 'a\n', 'lib/b.txt': 'b\n' };
const HOUR_MS = 3_600_000;

/** Until the test ends or the result is called, the process's clock is an hour ahead of the file system's. */
function runAhead() {
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + HOUR_MS, shouldAdvanceTime: true });
  onTestFinished(() => void vi.useRealTimers());
  return () => vi.useRealTimers();
}

test('what git hides in a tracked folder goes to the trash, also after the clock stepped back', async () => {
  const stepBack = runAhead();
  const run = await startRun(makeRepo(FILES));
  stepBack();
  run.tree.write({ 'src/deep/.git/notes': 'only copy' });

  expect((await run.finalize()).trash?.files).toEqual(['src/deep/.git']);
});

test('an edit during a finalize keeps the worktree, also if the clock steps back meanwhile', async () => {
  const repo = makeRepo(FILES);
  const run = await startRun(repo);
  run.tree.write({ 'word.txt': 'work\n' });
  runAhead();
  const onProgress = ({ step }) => step === 'remove' && run.tree.write({ 'word.txt': 'saved late\n' });

  expect((await failureOf(run.finalize({ onProgress }))).message).toContain('Something wrote to word.txt');
  expect(run.tree.read('word.txt')).toBe('saved late\n');
});

test("a copied folder's files are told from the run's by their own stat data, whatever the clock says", async () => {
  const repo = makeRepo({ ...FILES, '.worktreeinclude': 'out/\n' }).write({ 'out/a': 'a', 'out/b': 'b' });
  runAhead();
  const run = await startRun(repo);
  run.tree.write({ 'out/b': 'B' });

  expect((await run.finalize()).trash?.files).toEqual(['out/b']);
});
