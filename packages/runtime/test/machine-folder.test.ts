import { randomInt } from 'node:crypto';
import { rmSync, writeFileSync } from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { machineFolder } from '../src/machine-folder.ts';

test.each([
  ['a file', (path) => writeFileSync(path, '', { flag: 'wx' })],
  ["another user's folder", () => {}],
])('if the shared folder is %s, one in the home is used', (_what, prepare) => {
  // No such user exists, so the name is this test's alone, and a folder that is made there is not that user's.
  const user = randomInt(2 ** 40, 2 ** 41);
  const getuid = vi.spyOn(process, 'getuid').mockReturnValue(user);
  process.env.COPPICE_RUNTIME_DIR = '';
  onTestFinished(() => {
    getuid.mockRestore();
    rmSync(`/tmp/coppice-${user}`, { recursive: true, force: true });
  });
  prepare(`/tmp/coppice-${user}`);
  expect(machineFolder('/the/home')).toBe('/the/home/runtime');
});
