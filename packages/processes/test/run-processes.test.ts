import { EventEmitter } from 'node:events';
import { afterEach, expect, test, vi } from 'vitest';
import { RunProcesses } from '../src/run-processes.ts';

afterEach(() => {
  vi.useRealTimers();
  vi.restoreAllMocks();
});

// A test cannot make the system reuse a PID, so its answers are played.
test("a group's number is forgotten once it is empty, before a stranger's daemon can have it", async () => {
  vi.useFakeTimers();
  let hasMembers = true;
  vi.spyOn(process, 'kill').mockImplementation((target) => {
    if (target === -4242 && hasMembers) return true;
    throw Object.assign(new Error('kill ESRCH'), { code: 'ESRCH' });
  });
  const [processes, command] = [new RunProcesses(), Object.assign(new EventEmitter(), { pid: 4242 })];
  processes.add(command, true);
  command.emit('exit');
  await vi.advanceTimersByTimeAsync(5000);
  expect(processes.describe().groups).toEqual([4242]);

  hasMembers = false;
  await vi.advanceTimersByTimeAsync(5000);
  hasMembers = true;
  expect(processes.describe().groups).toEqual([]);
});
