import { chmodSync } from 'node:fs';
import { expect, test } from 'vitest';
import { findLitter, makeRepo, readFiles } from '../../../../fixtures/index.ts';
import { coppiceAsOrdinaryUser, HAS_ORDINARY_USER } from '../../../../fixtures/ordinary-user.ts';

test.skipIf(!HAS_ORDINARY_USER)('a folder that the user cannot read is not replayed, and is named', async () => {
  const repo = makeRepo({ 'a.txt': 'a\n' }).write({ 'closed/x': 'x\n', 'open/y': 'y\n' });
  chmodSync(repo.file('closed'), 0);

  const { json } = await coppiceAsOrdinaryUser(repo, 'create');

  expect(json.warnings).toEqual([expect.stringMatching(/cannot be read.*closed/)]);
  expect(Object.keys(readFiles(json.path))).toEqual(['a.txt', 'open/y']);
});

test.skipIf(!HAS_ORDINARY_USER)('a file that the user cannot read fails the create, which leaves nothing', async () => {
  const repo = makeRepo().write({ closed: 'x\n' });
  chmodSync(repo.file('closed'), 0);

  const { json } = await coppiceAsOrdinaryUser(repo, 'create');

  expect(json.error).toMatchObject({ code: 'REPLAY_FAILED', message: expect.stringContaining('closed') });
  expect(findLitter(repo)).toEqual([]);
});
