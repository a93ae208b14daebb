import { existsSync, readFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { freshPath, makeRepo, startRun } from '../../../../fixtures/index.ts';

test("a push ends when git does, even if the pre-push hook's background job goes on", async () => {
  const [remote, pidFile] = [makeRepo(), freshPath()];
  const repo = remote.clone().hook('pre-push', `sleep 600 &\necho $! > '${pidFile}'`);
  onTestFinished(() => void (existsSync(pidFile) && process.kill(Number(readFileSync(pidFile, 'utf8')))));
  const run = await startRun(repo);
  run.tree.write({ x: 'x' });

  const { pushedTo, commit } = await run.finalize({ push: true, pushTimeout: '10s' });

  expect([pushedTo, remote.rev('work')]).toEqual(['origin', commit]);
});
