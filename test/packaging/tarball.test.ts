import { join } from 'node:path';
import { test } from 'vitest';
import { copyProject, expectInstallable, npm } from '../../fixtures/install.ts';

test('the command and the library, with its types, work from a tarball', async () => {
  const { path } = copyProject();

  await expectInstallable(join(path, npm(path, 'pack', '--silent').trim()));
});
