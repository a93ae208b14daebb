import { test } from 'vitest';
import { copyProject, expectInstallable } from '../../fixtures/install.ts';

test('the command and the library, with its types, work from a git URL', async () => {
  await expectInstallable(`git+file://${copyProject().path}`);
});
