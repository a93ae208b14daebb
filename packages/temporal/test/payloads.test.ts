import { expect, test } from 'vitest';
import { withLatestOutput } from '../src/workflow/payloads.ts';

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
