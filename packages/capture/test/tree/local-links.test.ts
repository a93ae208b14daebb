import { chmodSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { freshPath, makeRepo, startRun } from '../../../../fixtures/index.ts';
import { coppiceAsOrdinaryUser, HAS_ORDINARY_USER } from '../../../../fixtures/ordinary-user.ts';
import { recordFile } from '../../../../fixtures/worktrees.ts';

test("links into the run's own folders are left out and named", async () => {
  const run = await startRun(makeRepo());
  for (const name of ['TMPDIR', 'COPPICE_STATE_DIR']) symlinkSync(join(run.env[name], 'out'), run.tree.file(name));

  const { files, warnings } = await run.finalize();

  expect(files).toEqual([]);
  expect(warnings).toContainEqual(expect.stringMatching(/^These links were not .*: COPPICE_STATE_DIR, TMPDIR\.$/));
});

test('a link that the run committed where git ignores a folder is named', async () => {
  const run = await startRun(makeRepo({ '.gitignore': 'node_modules/\n' }));
  for (const name of ['node_modules', 'harmless']) symlinkSync(freshPath(), run.tree.file(name));
  run.tree.commit();

  const { warnings } = await run.finalize();

  expect(warnings).toEqual([expect.stringMatching(/^The run committed links .*: node_modules\.$/)]);
});

test.skipIf(!HAS_ORDINARY_USER)('a new link is delivered although the equipment record cannot be read', async () => {
  const repo = makeRepo();
  const { path } = (await coppiceAsOrdinaryUser(repo, 'create', '--branch', 'work')).json;
  symlinkSync('a.txt', join(path, 'link'));
  chmodSync(recordFile(repo, 'work', 'equipment'), 0);

  const { json } = await coppiceAsOrdinaryUser(repo, 'finalize', 'work');

  expect(json.files).toEqual([{ path: 'link', status: 'added' }]);
});
