import { existsSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { PROJECT, start } from '../../fixtures/index.ts';
import { copyProject, expectInstallable, npm } from '../../fixtures/install.ts';

const WORKFLOWS = `
import { withWorktree } from 'coppice/temporal/workflow';

export async function fix(branch: string): Promise<number> {
  return (await withWorktree({ remote: 'shop', branch }, async ({ step }) => (await step(['true'])).exitCode)).value;
}
`;
const WORKER = `
import { bundleWorkflowCode, type NativeConnection } from '@temporalio/worker';
import { createWorker } from 'coppice/temporal';

export const serve = (connection: NativeConnection) => createWorker({ connection, repos: { shop: '.' } });
// @ts-expect-error: fails to fail if the SDK's types are not found
await createWorker({ connection: 'localhost', repos: {} }).catch((error) => console.log(error.code));
const { code } = await bundleWorkflowCode({ workflowsPath: \`\${process.cwd()}/workflows.js\` });
console.log(code.includes('coppiceHold'));
`;

test("the command and the library, with its types, work from a tarball, without Temporal's SDK and with it", async () => {
  const { path } = copyProject();

  const consumer = await expectInstallable(join(path, npm(path, 'pack', '--silent').trim()));

  // An install from a git URL builds in the same way, and would be slow if it fetched the SDK.
  expect(existsSync(join(path, 'node_modules/@temporalio'))).toBe(false);
  for (const scope of ['node_modules/@temporalio', 'node_modules/@types'])
    symlinkSync(join(PROJECT, scope), consumer.file(scope));
  consumer.write({ 'workflows.ts': WORKFLOWS, 'worker.ts': WORKER });
  const flags = '--strict --skipLibCheck --target es2022 --module nodenext --types node workflows.ts worker.ts';
  const compiler = await start(join(PROJECT, 'node_modules/.bin/tsc'), flags.split(' '), { cwd: consumer.path }).done;
  const worker = await start(process.execPath, ['worker.js'], { cwd: consumer.path }).done;
  expect([compiler, worker]).toMatchObject([
    { status: 0, stdout: '' },
    { status: 0, stdout: 'INVALID_ARGUMENT\ntrue\n' },
  ]);
});
