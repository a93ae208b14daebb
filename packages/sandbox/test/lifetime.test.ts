import { rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { WorktreeProvider } from 'coppice';
import { describe, expect, test } from 'vitest';
import {
  Barrier,
  coppice,
  isAlive,
  killAll,
  makeRepo,
  onCleanup,
  start,
  startCoppice,
  startRun,
  testHome,
  until,
} from '../../../fixtures/index.ts';
import { COPPICE } from '../../../fixtures/runtime.ts';
import { HAS_SANDBOX, listSandboxProcesses, say } from '../../../fixtures/sandbox.ts';

/** A process with no parent, group or variable of the run's. Its argument lets `listSandboxProcesses` see it. */
const DAEMON = `(env -i setsid sh -c 'sleep 600; :' "$COPPICE_STATE_DIR" >/dev/null 2>&1 &)`;
const allGone = () => until(() => listSandboxProcesses().length === 0, 'the sandbox to end');

describe.skipIf(!HAS_SANDBOX)('the processes of a sandbox', () => {
  test('none outlives the run, and the ending names only those of the run', async () => {
    const run = await startRun(makeRepo(), { sandbox: true });
    await run.exec('sh', ['-c', DAEMON]);

    const { endedProcesses } = await run.finalize();

    expect(endedProcesses.map(({ command }) => command)).toContain('sleep 600');
    expect(endedProcesses.filter(({ pid, command }) => isAlive(pid) || !command.includes('sleep 600'))).toEqual([]);
    await allGone();
  });

  test('a run cannot see or signal a process outside', async () => {
    const outside = start('sleep', ['600']);
    const run = await startRun(makeRepo(), { sandbox: true });
    expect(await say(run, `[ -e /proc/${outside.pid} ] || kill ${outside.pid}`)).toContain('No such process');
    expect(isAlive(outside.pid)).toBe(true);
  });

  test('after SIGKILL of coppice run they go with the command, and the work can be delivered', async () => {
    const barrier = new Barrier();
    const repo = makeRepo({ '.coppice.yaml': `sandbox: { write: [${dirname(barrier.path)}] }` });
    const script = `${DAEMON}; ${barrier.script}; echo late > late.txt`;
    const run = startCoppice(repo, ['run', '--branch', 'fix', '--', 'sh', '-c', script]);
    await barrier.reached();

    await killAll(run.pid);
    const provider = new WorktreeProvider();
    expect(await provider.get('fix', { repo: repo.path })).toMatchObject({ state: 'held', sandboxed: true });
    barrier.open();

    await allGone();
    expect((await provider.finalize('fix', { repo: repo.path })).files).toEqual([
      { path: 'late.txt', status: 'added' },
    ]);
  });

  test('after coppice create they go with the owner, or with the home', async () => {
    const repo = makeRepo();
    const owner = start('sleep', ['600']);
    onCleanup(() => rmSync(testHome().coppiceHome, { recursive: true, force: true }));
    await coppice(repo, 'create', '--sandbox', '--branch', 'ownerless');
    const ownerless = listSandboxProcesses().length;
    await coppice(repo, 'create', '--sandbox', '--owner-pid', String(owner.pid));

    await killAll(owner.pid);
    await until(() => listSandboxProcesses().length === ownerless);

    expect(ownerless).toBeGreaterThan(0);
    rmSync(testHome().coppiceHome, { recursive: true });
    await allGone();
  });

  test('a sandbox that was killed is started again for the next command', async () => {
    const repo = makeRepo();
    const run = await startRun(repo, { sandbox: true });
    await run.exec('sh', ['-c', 'echo kept > /tmp/note']);
    for (const pid of listSandboxProcesses()) start('kill', ['-9', String(pid)]);
    await allGone();
    expect(await say(run, '[ -w "$1" ] || cat /tmp/note', repo.path)).toBe('kept');
  });

  test("a run that has lost its worktree does not end the next run's sandbox", async () => {
    const repo = makeRepo();
    const first = await startRun(repo, { sandbox: true });
    await new WorktreeProvider().release('work', { repo: repo.path, runId: first.runId });
    const second = await startRun(repo);
    const space = await say(second, 'sleep 600 >/dev/null 2>&1 & echo $!');
    await first.release().catch(() => {});
    expect(await say(second, `kill -0 ${space} && echo alive`)).toBe('alive');
  });

  test('a shared lock holds across the sandbox, exec works inside it, and finalize and doctor say why they do not', async () => {
    const run = await startRun(makeRepo(), { sandbox: true });
    const tryLock = () => say(run, `unset COPPICE_LOCKS; ${COPPICE} lock db --wait 0 -- true 2>/dev/null; echo $?`);
    expect(await new WorktreeProvider().withLock('db', tryLock)).toBe('75');
    expect(await tryLock()).toBe('0');
    expect(await say(run, `${COPPICE} exec work -- printenv COPPICE_RUN_ID`)).toBe(run.runId);
    expect(await say(run, `${COPPICE} finalize work --run-id ${run.runId}`)).toContain(
      'Give the command outside the sandbox.',
    );
    expect(await say(run, `${COPPICE} doctor`)).toMatch(/^coppice: error: This is a sandboxed run/);
  });
});
