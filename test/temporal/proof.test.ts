import { expect, test } from 'vitest';
import { hasTemporal, runWithFleet } from '../../fixtures/temporal.ts';

async function prove(flags: string) {
  const { status, stdout, stderr } = await runWithFleet('test/temporal/main.mjs', ...flags.split(' '));
  expect(stdout, stderr).not.toBe('');
  return { status, ...JSON.parse(stdout) };
}

test.skipIf(!hasTemporal)('each step is on its branch once, though workers push late or die after a push', async () => {
  const report = await prove(
    '--tasks 3 --steps 2 --at-once 1 --faults 3 --kinds late-step,late-branch,unanswered-branch',
  );

  expect(report).toMatchObject({ status: 0, faults: [], acknowledged: 6 });
  expect(report.moves).toBeGreaterThanOrEqual(3);
  expect(report.dropped).toBeGreaterThanOrEqual(1);
});

test.skipIf(!hasTemporal)('without the fence, the checker finds the step of a worker that was replaced', async () => {
  const report = await prove('--tasks 1 --steps 1 --faults 1 --kinds late-step --no-fence');

  expect(report.status).toBe(1);
  expect(report.faults).toContainEqual(expect.stringContaining('from a fenced worker'));
});
