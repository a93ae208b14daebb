import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { deliver } from '../../../../fixtures/delivery.ts';
import { coppice, makeRepo, startRun } from '../../../../fixtures/index.ts';

test('path prints a folder that is there, and nothing otherwise', async () => {
  const repo = makeRepo();
  const { path } = await startRun(repo);
  await deliver(repo, { x: 'x' }, { branch: 'done' });

  expect(await coppice(repo, 'path', 'work')).toMatchObject({ status: 0, stdout: `${path}\n`, stderr: '' });
  expect((await coppice(repo, 'path', 'done')).stderr).toContain('done was delivered');
  rmSync(path, { recursive: true });
  expect(await coppice(repo, 'path', 'work')).toMatchObject({ status: 1, stdout: '' });
});
