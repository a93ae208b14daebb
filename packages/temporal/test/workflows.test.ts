import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { Barrier, BIN, freshPath, isAlive, until, writeScript } from '../../../fixtures/index.ts';
import { hasTemporal, sh, useTemporal } from '../../../fixtures/temporal.ts';

/** Tests that lose a worker must wait for this. */
const SOON = { heartbeatTimeout: 3000 };
const append = (word: string) => sh(`echo ${word} >> log`);
const hasWorktree = (worker) => worker.git('worktree', 'list').includes('\n');
const savedFiles = (worker) =>
  worker
    .git('for-each-ref', '--format=%(refname)', 'refs/coppice/saved')
    .split('\n')
    .flatMap((ref) => worker.git('ls-tree', '--name-only', ref).split('\n'));

describe.skipIf(!hasTemporal)('with a Temporal server', () => {
  const openFleet = useTemporal();

  test("steps take turns in one worktree, on the remote's newest base, with the install cached and no baseline", async () => {
    const installs = freshPath();
    const { workers, remote, execute, published } = await openFleet(['ash'], {
      '.gitignore': 'deps\n',
      '.coppice.yaml': `install:\n  run: echo >> ${installs}; echo 1 > deps\n`,
    });
    const ash = workers.get('ash');
    writeScript(`${ash.clone}/private.txt`, 'uncommitted');
    const newer = remote.git('commit-tree', '-p', 'main', '-m', 'Newer', 'main^{tree}');
    remote.git('update-ref', 'refs/heads/main', newer);
    const steps = [append('one'), sh('cat deps log; ls'), ['printf', '%s', '$HOME; -x'], sh('seq 100000')];

    const done = await execute('allAtOnce', { steps, message: 'Count' });
    const unchanged = await execute('runSteps', { branch: 'look', steps: [['true']] });

    expect(done).toMatchObject({
      branch: 'task',
      commit: remote.git('rev-parse', 'task'),
      baseCommit: newer,
      moves: 0,
    });
    expect(done.value.slice(1, 3)).toEqual([
      { exitCode: 0, stdout: '1\none\ndeps\nlog\n', stderr: '', truncated: false },
      { exitCode: 0, stdout: '$HOME; -x', stderr: '', truncated: false },
    ]);
    expect(done.value[3]).toMatchObject({ stdout: expect.stringMatching(/^.{8185}100000\n$/s), truncated: true });
    expect(remote.git('log', '--format=%s', '--name-only', 'main..task')).toBe('Count\n\nlog');
    expect([unchanged.branch, remote.git('branch', '--list', 'look'), published()]).toEqual([null, '', '']);
    expect([readFileSync(installs, 'utf8'), hasWorktree(ash)]).toEqual(['\n', false]);
  });

  test('a step that fails is taken back before its retry, before the next step, and before the delivery', async () => {
    const { remote, execute, failureOf, published } = await openFleet(['ash']);
    const tried = freshPath();
    const steps = [
      { command: sh(`echo retried >> log; ! mkdir ${tried}`), retry: { maximumAttempts: 2, initialInterval: 10 } },
      { command: sh('echo failed >> log; git add log; git commit -qm Failed; echo why >&2; exit 3') },
      { command: sh('echo slow >> log; sleep 600'), timeout: '200ms' },
      { command: ['no-such-program'] },
      { command: sh('echo kept >> log; exit 4'), reject: false },
    ];

    const { value } = await execute('tryEach', { steps });
    const failed = await failureOf(execute('runSteps', { steps: [append('again'), sh('echo half >> log; false')] }));

    expect(value).toMatchObject([
      { exitCode: 0 },
      { type: 'COMMAND_FAILED', exitCode: 3, stderr: 'why\n' },
      { type: 'COMMAND_TIMEOUT' },
      { type: 'COMMAND_NOT_FOUND' },
      { exitCode: 4 },
    ]);
    expect([failed.type, remote.git('show', 'task:log'), published()]).toEqual([
      'COMMAND_FAILED',
      'retried\nkept\nagain',
      '',
    ]);
  });

  test('steps that are not awaited all run, and the failure of one fails the workflow', async () => {
    const { remote, execute, failureOf } = await openFleet(['ash']);

    const failure = await failureOf(execute('awaitNone', { steps: [append('one'), ['false'], append('two')] }));

    expect([failure.type, remote.git('show', 'task:log')]).toEqual(['COMMAND_FAILED', 'one\ntwo']);
  });

  test('steps that follow an unawaited one run too, and a failure in an unawaited chain fails the workflow', async () => {
    const { remote, execute, failureOf } = await openFleet(['ash']);
    const input = { chain: [['false'], append('never')], late: [append('one'), append('two')] };

    const failure = await failureOf(execute('awaitNoChain', input));

    expect([failure.type, remote.git('show', 'task:log')]).toEqual(['COMMAND_FAILED', 'one\ntwo']);
  });

  test('a worker that is shut down before it runs ends, and frees its connection', async () => {
    const { start } = await openFleet([]);

    const worker = await start('ash', { shutDownFirst: true });

    expect(await worker.exited).toEqual([0, null]);
  });

  test('a cancellation ends the command, and the finished steps are delivered', async () => {
    const { remote, workers, begin, failureOf, published } = await openFleet(['ash']);
    const [first, second] = [new Barrier(), new Barrier()];
    const steps = [sh(`echo skipped >> log; ${first.script}`), append('kept')].map((command) => ({ command }));

    const skipping = await begin('tryEach', { branch: 'skip', steps });
    const whole = await begin('runSteps', { steps: [append('kept'), sh(`echo half >> log; ${second.script}`)] });
    const pids = [...(await first.reached()), ...(await second.reached())];
    await Promise.all([skipping.signal('skip'), whole.cancel()]);

    expect((await skipping.result()).value).toMatchObject(['cancelled', { exitCode: 0 }]);
    expect((await failureOf(whole.result())).name).toBe('CancelledFailure');
    expect([remote.git('show', 'skip:log'), remote.git('show', 'task:log')]).toEqual(['kept', 'kept']);
    expect([pids.some(isAlive), hasWorktree(workers.get('ash')), published()]).toEqual([false, false, '']);
  });

  test('one workflow runs on a branch, and the next goes on from the steps of one that was terminated', async () => {
    const { remote, workers, begin, execute, failureOf, published } = await openFleet(['ash']);
    const barrier = new Barrier();
    const first = await begin('runSteps', { steps: [append('one'), sh(`touch half; ${barrier.script}`)] });
    const [pid] = await barrier.reached();

    const second = await failureOf(execute('runSteps', { steps: [] }));
    const misnamed = await failureOf(execute('runSteps', { workflowId: 'mine', steps: [] }));
    const landing = await execute('landBranches', { workflowId: 'land', onto: 'main', branches: ['task'] });
    expect([landing.skipped[0].reason, isAlive(pid)]).toEqual(['held', true]);
    await first.terminate();
    await until(() => !hasWorktree(workers.get('ash')));

    expect([second.name, misnamed.type]).toEqual(['WorkflowExecutionAlreadyStartedError', 'INVALID_ARGUMENT']);
    expect(isAlive(pid)).toBe(false);
    expect(savedFiles(workers.get('ash'))).toContain('half');
    await execute('runSteps', { steps: [append('two')] });
    expect([remote.git('show', 'task:log'), remote.git('diff', '--name-only', 'main', 'task'), published()]).toEqual([
      'one\ntwo',
      'log',
      '',
    ]);
  });

  test('while the remote is away only the push is retried, and one that it refuses fails the workflow', async () => {
    const { remote, workers, begin, execute, failureOf } = await openFleet(['ash']);
    const barrier = new Barrier();
    const handle = await begin('runSteps', { steps: [sh(`echo one >> log; ${barrier.script}`)] });
    await barrier.reached();
    remote.goAway();
    barrier.open();
    await until(() => remote.refused >= 4);
    remote.comeBack();

    expect((await handle.result()).moves).toBe(0);
    expect([(await barrier.reached()).length, remote.git('show', 'task:log')]).toEqual([1, 'one']);

    writeScript(`${remote.path}/hooks/pre-receive`, `! test -e ${barrier.path}.refuse`);
    const refused = await failureOf(execute('runSteps', { steps: [sh(`touch new ${barrier.path}.refuse`)] }));
    expect(refused).toMatchObject({ type: 'PUSH_FAILED', nonRetryable: true });
    expect(savedFiles(workers.get('ash'))).toContain('new');
  });

  test('a delivery is not forced over a push by someone else, and the next workflow can pull that', async () => {
    const { remote, execute, failureOf } = await openFleet(['ash']);
    const theirs = remote.git('commit-tree', '-p', 'main', '-m', 'Theirs', 'main^{tree}');
    const steps = [sh(`echo one >> log; git -C ${remote.path} branch task ${theirs}`)];

    expect((await failureOf(execute('runSteps', { steps }))).type).toBe('PUSH_FAILED');
    await execute('runSteps', { steps: [sh('git pull --no-rebase --no-edit origin task')] });

    expect([remote.git('show', 'task:log'), remote.git('merge-base', 'task', theirs)]).toEqual(['one', theirs]);
  });

  test('a step whose push was not answered is not repeated and keeps its result, and the restarted worker clears up', async () => {
    const { remote, start, trap, begin } = await openFleet(['ash']);
    const [ran, server] = [freshPath(), freshPath()];
    const trapped = trap('after', 'step');
    const step = sh(`echo one | tee -a log ${ran}; sleep 600 > /dev/null 2>&1 & echo $! > ${server}`);
    const handle = await begin('runSteps', { ...SOON, steps: [step, append('two')] });
    const { worker, letGo } = await trapped;
    await worker.kill();
    await letGo();

    await start('ash');

    expect(isAlive(Number(readFileSync(server, 'utf8')))).toBe(false);
    expect((await handle.result()).value[0].stdout).toBe('one\n');
    expect([readFileSync(ran, 'utf8'), remote.git('show', 'task:log')]).toEqual(['one\n', 'one\ntwo']);
  });

  test('a worker that shuts down hands its run over, and only the unfinished step is repeated', async () => {
    const { remote, workers, start, begin, execute } = await openFleet(['ash']);
    remote.git('branch', 'task', 'main');
    const barrier = new Barrier();
    const steps = [append('one-$WORKER'), sh(`echo two-$WORKER >> log; [ $WORKER = elm ] || { ${barrier.script}; }`)];
    // It never waits for this timeout.
    const handle = await begin('runSteps', { steps, heartbeatTimeout: 3_600_000 });
    const [pid] = await barrier.reached();
    await start('elm');

    expect(await workers.get('ash').shutDown()).toEqual([0, null]);

    expect((await handle.result()).moves).toBe(1);
    expect(remote.git('show', 'task:log')).toBe('one-ash\ntwo-elm');
    expect([isAlive(pid), hasWorktree(workers.get('ash'))]).toEqual([false, false]);

    // The clone that lost the run can serve its branch again.
    await Promise.all([workers.get('elm').shutDown(), start('ash')]);
    expect((await execute('runSteps', { steps: [append('three')] })).moves).toBe(0);
    expect(remote.git('show', 'task:log')).toBe('one-ash\ntwo-elm\nthree');
  });

  test('a run whose step has broken its setup still moves, and a prune clears its checkpoints from the worker', async () => {
    const { remote, workers, start, begin } = await openFleet(['ash'], {
      '.coppice.yaml': 'setup: test ! -e broken\n',
    });
    const barrier = new Barrier();
    const steps = [sh('touch broken'), sh(`[ $WORKER = elm ] || { ${barrier.script}; }; mv broken mended`)];
    const handle = await begin('runSteps', { steps });
    await barrier.reached();
    await start('elm');

    await workers.get('ash').shutDown();

    expect((await handle.result()).warnings).toEqual([expect.stringContaining('test ! -e broken')]);
    expect(remote.git('diff', '--name-only', 'main', 'task')).toBe('mended');

    const elm = workers.get('elm');
    const prune = [BIN, 'prune', '--expire-saved', '0'];
    execFileSync(process.execPath, prune, { cwd: elm.clone, env: { ...process.env, COPPICE_HOME: elm.home } });
    expect(elm.git('for-each-ref', '--format=%(refname:short)', 'refs/heads', 'refs/coppice')).toBe('main\ntask');
  });

  test('a claim that a paused worker makes after the workflow has ended does not hold back the next workflow', async () => {
    const { remote, start, trap, begin, execute, published } = await openFleet(['ash']);
    const trapped = trap('before', 'claim');
    const first = await begin('runSteps', { ...SOON, steps: [append('one')] });
    const { worker, letGo } = await trapped;
    await start('elm');
    await first.result();
    await letGo();
    await worker.kill();
    expect(published()).not.toBe('');

    await execute('runSteps', { steps: [append('two')] });

    expect([remote.git('show', 'task:log'), published()]).toEqual(['one\ntwo', '']);
  });

  test('a run whose checkpoint was taken from the remote fails, and is not started again without its steps', async () => {
    const { remote, begin, failureOf, published } = await openFleet(['ash']);
    const barrier = new Barrier();
    const handle = await begin('runSteps', { steps: [append('one'), sh(`echo two >> log; ${barrier.script}`)] });
    await barrier.reached();

    remote.git('update-ref', '-d', published());
    barrier.open();

    expect((await failureOf(handle.result())).type).toBe('NO_CHECKPOINT');
    expect(remote.git('branch', '--list', 'task')).toBe('');
  });

  test('branches land in order from any clone, those that cannot are skipped, and an unanswered landing adds no copy', async () => {
    const { remote, workers, start, trap, begin, execute, failureOf } = await openFleet(['ash']);
    const commit = (file, word) => sh(`echo ${word} >> ${file}; git add .; git commit -qm ${word}`);
    const work = {
      a: [commit('a', 'a1'), commit('a', 'a2')],
      b: [commit('b', 'b1')],
      clash: [commit('a', 'x')],
      bad: [commit('bad', 'y')],
    };
    await Promise.all(Object.entries(work).map(([branch, steps]) => execute('runSteps', { branch, steps })));
    const trapped = trap('after', 'branch');
    const request = { workflowId: 'land', onto: 'main', check: [['test', '!', '-e', 'bad']] };
    const landing = await begin('landBranches', { ...SOON, ...request, branches: ['a', 'clash', 'bad', 'none', 'b'] });
    const { worker, letGo } = await trapped;
    await worker.kill();
    await letGo();
    await start('elm');

    expect(await landing.result()).toMatchObject({
      landed: [{ branch: 'a' }, { branch: 'b', commit: remote.git('rev-parse', 'main') }],
      skipped: [{ reason: 'conflict' }, { reason: 'check-failed' }, { reason: 'not-found' }],
    });
    expect(remote.git('log', '--reverse', '--format=%s', 'main')).toBe('Start\na1\na2\nb1');

    workers.get('elm').git('commit', '--allow-empty', '--message=Private');
    expect((await failureOf(execute('landBranches', { ...request, branches: ['bad'] }))).type).toBe('BRANCH_DIVERGED');
  });

  test('what a worker has served before changes neither a run nor a landing, and a bad name lands nothing', async () => {
    const { remote, execute, failureOf } = await openFleet(['ash']);
    await execute('runSteps', { branch: 'fix', message: 'First', steps: [append('one')] });
    await execute('runSteps', { branch: 'look', base: 'fix', steps: [] });
    remote.git('branch', '--move', 'fix', 'old');
    await execute('runSteps', { branch: 'fix/login', base: 'old', task: 'Second', steps: [sh('touch two')] });
    const land = (...branches) => execute('landBranches', { workflowId: 'land', onto: 'main', branches });

    const refused = [await failureOf(land('old', 'bad name')), await failureOf(land('old', 'main'))];
    expect(refused.map(({ type }) => type)).toEqual(['INVALID_BRANCH', 'INVALID_ARGUMENT']);
    expect(remote.git('log', '--format=%s', 'main')).toBe('Start');

    expect(await land('fix/login')).toMatchObject({ skipped: [], warnings: [] });
    expect(remote.git('log', '--reverse', '--format=%s', 'main')).toBe('Start\nFirst\nSecond');
  });

  test('a run that a worker lost does not block a name below it, and a cleared branch is saved', async () => {
    const { remote, workers, execute, failureOf, published } = await openFleet(['ash']);
    const ash = workers.get('ash');
    await execute('runSteps', { branch: 'fix', steps: [sh('touch first')] });
    const endRun = `git -C ${remote.path} for-each-ref --format='delete %(refname)' refs/coppice refs/heads/fix`;
    const steps = [append('one'), sh(`${endRun} | git -C ${remote.path} update-ref --stdin`)];
    await failureOf(execute('runSteps', { branch: 'fix', maxMoves: 0, steps }));
    const tip = ash.git('commit-tree', '-p', 'main', '-m', 'Only here', 'fix^{tree}');
    ash.git('update-ref', 'refs/heads/fix', tip);

    await execute('runSteps', { branch: 'fix/login', steps: [append('two')] });

    expect([remote.git('show', 'fix/login:log'), published()]).toEqual(['two', '']);
    expect(ash.git('for-each-ref', '--points-at', tip, '--format=%(refname)')).toMatch(/^refs\/coppice\/saved\//);
  });

  test('a landing that fails midway says what has landed and what was skipped, and names a misspelt option', async () => {
    const { remote, execute, failureOf } = await openFleet(['ash']);
    remote.git('branch', 'a', remote.git('commit-tree', '-p', 'main', '-m', 'A', 'main^{tree}'));
    await execute('runSteps', { branch: 'a', steps: [append('one')] });
    // The worker has this one checked out, so it cannot follow the remote's.
    remote.git('branch', 'stuck', 'a');
    await execute('runSteps', { branch: 'look', steps: [sh(`git worktree add -b stuck ${freshPath()}`)] });
    const input = { workflowId: 'land', onto: 'main', sqash: true, branches: ['a', 'none', 'stuck'] };

    const failure = await failureOf(execute('landBranches', input));

    expect(failure).toMatchObject({ type: 'BRANCH_IN_USE', message: expect.stringContaining('landed: "a".') });
    expect(failure.details[0]).toMatchObject({
      code: 'BRANCH_IN_USE',
      landed: [{ branch: 'a', commit: remote.git('rev-parse', 'main') }],
      skipped: [{ branch: 'none' }],
      warnings: [expect.stringContaining('"sqash" is not an option of landBranches()')],
    });
  });

  test('a step that is ended with its worker has not failed but is lost, and too many losses fail the workflow', async () => {
    const { execute, failureOf } = await openFleet(['ash']);

    const failure = await failureOf(execute('runSteps', { maxMoves: 0, steps: [sh('kill $PPID $$')] }));

    expect(failure).toMatchObject({ type: 'WORKER_LOST', message: expect.stringContaining('maxMoves') });
  });

  test('options that Temporal would retry for ever are refused or completed, and an unknown one is named', async () => {
    const { execute } = await openFleet(['ash']);

    const { value, warnings } = await execute('oddSteps', {
      command: ['false'],
      remoteRetry: { initialInterval: 60_000, attempts: 1 },
      mesage: 'Misspelt',
    });

    expect(value).toEqual(['INVALID_ARGUMENT', 'INVALID_ARGUMENT', 'INVALID_ARGUMENT', 'COMMAND_FAILED']);
    expect(warnings).toEqual([
      expect.stringContaining('"mesage" is not an option of withWorktree()'),
      expect.stringContaining('"attempts" is not an option of remoteRetry'),
      expect.stringContaining('"nonRetryableErrorTypes" is not an option of retry'),
      expect.stringContaining('Did you mean "timeout"?'),
    ]);
  });

  test('bad input fails the workflow with a code, and leaves nothing', async () => {
    const { workers, execute, failureOf, published } = await openFleet(['ash']);
    const ran = freshPath();
    const cases = [
      [{ steps: [['touch', ran], 'npm test'] }, 'INVALID_ARGUMENT'],
      [{ heartbeatTimeout: '30s' }, 'INVALID_ARGUMENT'],
      [{ remoteRetry: { maximumAttempts: Number.MAX_SAFE_INTEGER } }, 'INVALID_ARGUMENT'],
      [{ remote: 'other' }, 'NO_REMOTE'],
      [{ branch: '--force' }, 'INVALID_BRANCH'],
      [{ base: 'nowhere' }, 'INVALID_REF'],
      [{ branch: 'main' }, 'BRANCH_IN_USE'],
    ];

    const failures = await Promise.all(
      cases.map(([input], at) =>
        failureOf(execute('runSteps', { branch: `bad-${at}`, steps: [['touch', ran]], ...input })),
      ),
    );

    expect(failures.map((failure) => failure?.type)).toEqual(cases.map(([, type]) => type));
    expect([existsSync(ran), hasWorktree(workers.get('ash')), published()]).toEqual([false, false, '']);
  });
});
