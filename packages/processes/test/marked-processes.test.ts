import { expect, test } from 'vitest';
import { start } from '../../../fixtures/processes.ts';
import { findMarkedProcesses } from '../src/index.ts';

test('a mark matches a whole variable, and not one whose name or value is longer', async () => {
  const value = `run-${process.pid}`;
  const variables = [{ MARK: `${value}0` }, { OTHER_MARK: value }, { MARK: value }];
  const pids = variables.map((env) => start('sleep', ['600'], { env }).pid);

  await expect.poll(() => findMarkedProcesses(`MARK=${value}`)).toEqual([pids[2]]);
});
