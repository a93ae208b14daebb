import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { WorktreeProvider } from 'coppice';
import { describe, expect, test } from 'vitest';
import { Barrier, coppice, coppiceJson, failureOf, makeRepo, startRun } from '../../../../fixtures/index.ts';
import { HAS_SANDBOX } from '../../../../fixtures/sandbox.ts';

const provider = () => new WorktreeProvider();

function readRecords(repo): string[] {
  const store = repo.file('.git/coppice');
  const files = readdirSync(store, { recursive: true, encoding: 'utf8' }).filter((name) => name.endsWith('.json'));
  return files.sort().map((name) => name + readFileSync(join(store, name), 'utf8'));
}

describe.each([false, true])('exec, with sandbox: %s', (sandbox) => {
  const skip = sandbox && !HAS_SANDBOX;

  test("has the run's variables and guards, and changes no lease or record", { skip }, async () => {
    const repo = makeRepo();
    const run = await startRun(repo, { sandbox, ports: ['PORT'], env: { URL: 'x:$PORT' }, deny: ['gh'] });
    const before = readRecords(repo);
    const script = 'echo $COPPICE_RUN_ID $URL $HOME $PWD; gh 2>/dev/null; [ -w "$1" ] && echo writable; exit 9';

    const { status, stdout } = await coppice(repo, 'exec', 'work', '--', 'sh', '-c', script, 'sh', repo.path);

    expect(stdout).toBe(`${run.runId} x:${run.env.PORT} ${run.env.HOME} ${run.path}\n${sandbox ? '' : 'writable\n'}`);
    expect(status).toBe(9);
    expect(readRecords(repo)).toEqual(before);
    expect((await run.release()).blockedCalls).toEqual([{ program: 'gh', args: [] }]);
  });

  test("works in an idle worktree, in the caller's folder, and leaves it idle", { skip }, async () => {
    const repo = makeRepo();
    const run = await startRun(repo, { sandbox });
    await run.release();
    const folder = join(run.path, 'src');
    expect((await provider().exec('work', 'pwd', [], { repo: folder })).stdout).toBe(`${folder}\n`);
    expect((await provider().exec('work', 'pwd', [], { repo: repo.path })).stdout).toBe(`${run.path}\n`);
    expect(await provider().get('work', { repo: repo.path })).toMatchObject({ state: 'idle', runId: run.runId });
  });

  test('is ended with the run', { skip }, async () => {
    const [repo, barrier] = [makeRepo(), new Barrier()];
    const run = await startRun(repo, { sandbox: sandbox && { write: [dirname(barrier.path)] } });
    const script = `echo joined > joined.txt; ${barrier.script}`;
    const joined = provider().exec('work', 'sh', ['-c', script], { repo: repo.path, reject: false });
    await barrier.reached();
    expect((await run.finalize()).files).toEqual([{ path: 'joined.txt', status: 'added' }]);
    expect((await joined).signal).toBe('SIGTERM');
  });
});

test('exec joins a run whose variables were not kept, as those of the first release were not', async () => {
  const repo = makeRepo();
  const run = await startRun(repo, { ports: ['PORT'], env: { URL: 'x:$PORT' } });
  rmSync(join(run.env.COPPICE_STATE_DIR, '..', 'variables.json'));
  expect((await provider().exec('work', 'printenv', ['URL'], { repo: repo.path })).stdout).toBe(`x:${run.env.PORT}\n`);
});

test('exec refuses an unknown branch, an earlier run, and a shell with no terminal', async () => {
  const repo = makeRepo();
  await startRun(repo);
  const codeOf = async (branch: string, runId?: string) =>
    (await failureOf(provider().exec(branch, 'true', [], { repo: repo.path, runId }))).code;
  expect([await codeOf('wrok'), await codeOf('work', 'earlier')]).toEqual(['NOT_A_WORKTREE', 'WORKTREE_ENDED']);
  expect((await coppiceJson(repo, 'exec', 'work')).json.error.code).toBe('INVALID_ARGUMENT');
});
