import { expect, test } from 'vitest';
import { start } from '../../../fixtures/processes.ts';
import { identifyProcess, isRunning, thisProcess } from '../src/index.ts';

test('a process is running until it ends, also while it is paused', async () => {
  const { pid, child, exited } = start('sleep', ['600']);
  const id = identifyProcess(pid);
  child.kill('SIGSTOP');
  expect(isRunning(id)).toBe(true);

  child.kill('SIGKILL');
  await exited;
  expect(isRunning(id)).toBe(false);
});

test('a PID with another start time is another process, and one with none counts as running', () => {
  const { pid, started } = thisProcess();

  expect([started, `${started}0`, null].map((time) => isRunning({ pid, started: time }))).toEqual([true, false, true]);
});
