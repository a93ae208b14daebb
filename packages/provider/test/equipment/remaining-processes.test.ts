import { existsSync, readFileSync } from 'node:fs';
import { WorktreeProvider } from 'coppice';
import { expect, test } from 'vitest';
import {
  Barrier,
  coppice,
  freshPath,
  isAlive,
  makeRepo,
  startRun,
  until,
  writeScript,
} from '../../../../fixtures/index.ts';
import { detached, plantCanary } from '../../../../fixtures/runtime.ts';
import { findHiddenOrphans, parseWorkingFolders } from '../../../processes/src/hidden-orphans.ts';
import { listProcesses } from '../../../processes/src/process-table.ts';

/** A run that has started a daemon which endings spare. `ask` has the daemon use all its folders and a guard, and end. */
async function startRunWithDaemon() {
  plantCanary('gh');
  const repo = makeRepo({ '.coppice.yaml': 'keepProcesses: [buildd]\n' });
  const run = await startRun(repo, { privateHome: true, deny: ['gh'] });
  const [barrier, answer] = [new Barrier(), freshPath('answer')];
  const work = `touch "$TMPDIR/a" "$HOME/b" "$COPPICE_STATE_DIR/c"; made=$?; gh; echo $made $? > '${answer}'`;
  await run.exec('sh', [
    '-c',
    detached(`cd /; exec '${writeScript(freshPath('buildd'), `${barrier.script}; ${work}`)}'`),
  ]);
  const [pid] = await barrier.reached();
  const ask = async () => {
    barrier.open();
    await until(() => !isAlive(pid));
    return readFileSync(answer, 'utf8').trim();
  };
  return { repo, run, ask, folders: () => [run.env.TMPDIR, run.env.COPPICE_STATE_DIR].filter(existsSync) };
}

test('a kept process keeps its folders and guards through an ending and a prune, and the next prune deletes them', async () => {
  const { run, ask, folders } = await startRunWithDaemon();
  const provider = new WorktreeProvider();
  expect((await run.finalize()).endedProcesses).toEqual([]);
  const { kept } = await provider.prune({ all: true, olderThan: 0 });
  expect(kept).toContainEqual(expect.objectContaining({ reason: expect.stringContaining('left running') }));
  expect(await ask()).toBe('0 126');
  await provider.prune({ all: true });
  expect(folders()).toEqual([]);
});

test("it keeps them through a later run in its worktree too, and any run's ending deletes them once it is gone", async () => {
  const { repo, run, ask, folders } = await startRunWithDaemon();
  await run.release();
  await (await startRun(repo, { allow: ['gh'] })).discard();
  expect(await ask()).toBe('0 126');
  expect(folders()).toHaveLength(2);
  await (await startRun(repo, { branch: 'other' })).release();
  expect(folders()).toEqual([]);
});

test('the result and the summary name the processes that were ended', async () => {
  const repo = makeRepo();
  const run = await startRun(repo);
  const script = 'sleep 600 >/dev/null 2>&1 & until ps -o command= -p $! | grep -q ^sleep; do :; done; echo $!';
  const pid = Number((await run.exec('sh', ['-c', script])).stdout);
  expect((await run.discard()).endedProcesses).toEqual([{ pid, command: 'sleep 600' }]);
  const { stdout, stderr } = await coppice(repo, 'run', '--', 'sh', '-c', script);
  expect(stderr).toContain(`Ended 1 process that the run had left: sleep 600 (PID ${stdout.trim()})`);
});

test('where environments are hidden, an orphan belongs to the run in whose worktree and time it was started', async () => {
  const [{ path: folder }, elsewhere] = [makeRepo(), makeRepo()];
  const run = await startRun(makeRepo());
  const startedAt = Date.now();
  const startOrphan = async (cwd, prefix) => {
    const barrier = new Barrier();
    await run.exec('sh', [
      '-c',
      detached(`cd '${cwd}'; exec ${prefix} '${writeScript(freshPath('orphan'), barrier.script)}'`),
    ]);
    return (await barrier.reached())[0];
  };
  const pids = [
    await startOrphan(folder, 'env -i'),
    await startOrphan(elsewhere.path, 'env -i'),
    await startOrphan(folder, ''),
  ];
  // On macOS every orphan goes to process 1. On Linux a service manager may take it.
  const found = (place, parent = 1) => {
    const table = new Map(pids.map((pid) => [pid, { ...listProcesses().get(pid), parent }]));
    return pids.map((pid) => findHiddenOrphans(table, place).includes(pid));
  };
  expect(found({ folder, startedAt }, process.pid)).toEqual([false, false, false]);
  expect(found({ folder, startedAt })).toEqual([true, false, false]);
  expect(found({ folder, startedAt: Date.now() + 60_000 })).toEqual([false, false, false]);
  expect([...parseWorkingFolders('p12\nfcwd\nn/a b\np13\np14\nn/c\n')]).toEqual([
    [12, '/a b'],
    [14, '/c'],
  ]);
});
