import { expect, test } from 'vitest';
import { withLatestOutput, withLatestReports } from '../src/workflow/payloads.ts';

test("many steps' results fit in a payload, with every status and the latest output", () => {
  const loud = '\0'.repeat(8192);
  const results = Array.from({ length: 30 }, (_, exitCode) => ({
    exitCode,
    stdout: loud,
    stderr: loud,
    truncated: false,
  }));

  const kept = withLatestOutput(results);

  expect(Buffer.byteLength(JSON.stringify(kept))).toBeLessThanOrEqual(1_000_000);
  expect(kept.slice(20)).toEqual(results.slice(20));
  expect(kept[19]).toEqual({ exitCode: 19, stdout: '', stderr: '', truncated: true });
});

test('many skipped branches fit in a payload, with every reason and the latest reports', () => {
  const output = Array(50).fill('x'.repeat(8192));
  const skipped = ['a', 'b', 'c'].map((branch) => ({ branch, reason: 'check-failed', files: ['f'], output }));

  expect(withLatestReports(skipped)).toEqual([{ ...skipped[0], files: [], output: [] }, ...skipped.slice(1)]);
});
