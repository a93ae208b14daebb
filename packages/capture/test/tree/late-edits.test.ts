// An editor writes to a submodule after its files were captured.
import { expect, test } from 'vitest';
import { failureOf, startRun } from '../../../../fixtures/index.ts';
import { makeSuperproject } from '../../../../fixtures/worktrees.ts';

async function finalizeWhileWriting(files) {
  const run = await startRun(makeSuperproject());
  run.tree.write({ 'work.txt': 'work\n' });
  return { run, ending: run.finalize({ onProgress: ({ step }) => step === 'remove' && run.tree.write(files) }) };
}

test('a late edit or new file in a submodule keeps the worktree', async () => {
  const { run, ending } = await finalizeWhileWriting({ 'lib/lib.txt': 'late\n', 'lib/deep/new.txt': 'late\n' });

  expect((await failureOf(ending)).message).toMatch(/wrote to (?=.*lib\/lib\.txt)(?=.*lib\/deep\/new\.txt)/);
  expect(run.tree.read('lib/lib.txt')).toBe('late\n');
});

test('a late ignored file in a submodule goes to the trash', async () => {
  const { ending } = await finalizeWhileWriting({ 'lib/late.log': 'late\n' });

  expect((await ending).trash?.files).toEqual(['lib/late.log']);
});
