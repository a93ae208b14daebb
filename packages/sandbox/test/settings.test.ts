import { WorktreeProvider } from 'coppice';
import { describe, expect, test } from 'vitest';
import { useArchon, workflow } from '../../../fixtures/archon.ts';
import { coppiceJson, failureOf, findLitter, makeRepo, startRun } from '../../../fixtures/index.ts';
import { Origin } from '../../../fixtures/remotes.ts';
import { HAS_SANDBOX, say } from '../../../fixtures/sandbox.ts';

test.each([
  ['{ publsh: [3000] }', '"sandbox.publsh" is not a setting. Did you mean "sandbox.publish"?'],
  ['{ publish: [0] }', '"sandbox.publish[0]" must be a port'],
  ['{ hide: [~] }', 'write "~" for your home'],
  ['{ network: off }', '"sandbox.network" must be private, none or host'],
  ['{ network: none, publish: [3000] }', 'need a network'],
  ['{ publish: [80], hostPorts: [80] }', 'Port 80 is in both'],
])('sandbox: %s is refused', async (value, message) => {
  const repo = makeRepo({ '.coppice.yaml': `sandbox: ${value}\n` });
  const error = await failureOf(startRun(repo));
  expect([error.code, error.message]).toEqual(['INVALID_CONFIG', expect.stringContaining(message)]);
  expect(findLitter(repo)).toEqual([]);
});

describe.skipIf(!HAS_SANDBOX)('who gets a sandbox', () => {
  test('a run that adopts a sandboxed worktree stays so, with its details, until told otherwise', async () => {
    const repo = makeRepo();
    const probe = async (options: object) => {
      const run = await startRun(repo, options);
      const access = await say(run, '[ -w "$1" ] && echo writable || echo read-only', repo.path);
      await run.release();
      return [run.sandboxed, access, ...run.published.map(({ port }) => port)];
    };
    expect(await probe({ sandbox: { publish: [3000] } })).toEqual([true, 'read-only', 3000]);
    expect(await probe({})).toEqual([true, 'read-only', 3000]);
    expect(await probe({})).toEqual([true, 'read-only', 3000]);
    expect(await probe({ sandbox: false })).toEqual([false, 'writable']);
    expect(await probe({})).toEqual([false, 'writable']);
  });

  test('the flag keeps the details of the settings, and a pull request cannot change them', async () => {
    const repo = makeRepo({ '.coppice.yaml': 'sandbox: { publish: [3000] }\n' });
    const origin = repo.clone();
    origin.git('update-ref', 'refs/pull/1/head', origin.commit({ '.coppice.yaml': 'sandbox: false\n' }));
    repo.git('remote', 'add', 'origin', origin.path);
    const review = await startRun(repo, { pr: 1, sandbox: true });
    await review.release();

    const inner = await new WorktreeProvider().create({ repo: review.path });
    await inner.discard();

    expect([review.published[0].port, inner.published[0].port]).toEqual([3000, 3000]);
  });

  test('coppice archon confines the workflow, and Archon still keeps its state', async () => {
    useArchon();
    const repo = new Origin(workflow('probe', ['[ -w /etc ] || [ $$ -gt 999 ] || echo confined > probe.txt'])).clone();
    const { json, stderr } = await coppiceJson(repo, 'archon', 'workflow', 'run', 'probe', '--sandbox', '-b', 'fix');
    expect(json, stderr).toMatchObject({ sandboxed: true, exitCode: 0, kept: false, files: [{ path: 'probe.txt' }] });
  });
});
