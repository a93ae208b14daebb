/** @module-tag disk */
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CAN_MOUNT } from '../../../../fixtures/disk.ts';
import { failureOf, makeRepo, onCleanup, readFiles, startRun } from '../../../../fixtures/index.ts';

test.skipIf(!existsSync('/dev/shm'))('the trash gets every name from another file system', async () => {
  const other = mkdtempSync('/dev/shm/coppice-test-');
  onCleanup(() => rmSync(other, { recursive: true, force: true }));
  const run = await startRun(makeRepo({ '.coppice.yaml': `path: ${other}\n`, '.gitignore': 'out/\n' }));
  await run.exec('sh', [
    '-ec',
    'mkdir out; cd out; for n in a "$(printf "caf\\351")" z; do echo r > "$n"; done; ln -s a l',
  ]);
  const expected = readFiles(run.tree.file('out'));
  const { trash } = await run.finalize();
  expect(Object.keys(expected)).toHaveLength(4);
  expect(readFiles(join(trash.path, 'out'))).toEqual(expected);
});

test.skipIf(!CAN_MOUNT)('a folder that is mounted in a worktree is never deleted with it', async () => {
  const shared = makeRepo();
  const run = await startRun(makeRepo({ '.gitignore': 'node_modules\n' }));
  const point = run.tree.file('node_modules');
  mkdirSync(point);
  execFileSync('mount', ['--bind', shared.file('src'), point]);
  const error = await failureOf(run.finalize()).finally(() => execFileSync('umount', [point]));
  expect(error).toMatchObject({ preservedPath: run.path, message: expect.stringContaining('is a mount point') });
  expect(shared.status()).toEqual([]);
});
