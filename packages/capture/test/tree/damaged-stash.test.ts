import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { makeRepo, startRun } from '../../../../fixtures/index.ts';

test('a damaged stash that the user drops during a run is named, and blocks no ending', async () => {
  const repo = makeRepo().write({ 'a.txt': 'stashed\n' });
  repo.git('stash', '-q');
  const blob = repo.rev('stash:a.txt');
  const run = await startRun(repo);
  rmSync(repo.file(`.git/objects/${blob.slice(0, 2)}/${blob.slice(2)}`));
  repo.git('stash', 'drop', '-q');

  expect((await run.finalize()).warnings).toEqual([expect.stringContaining('It is damaged, so it was not saved')]);
});
