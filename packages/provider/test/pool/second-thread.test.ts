import { cpSync, lstatSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { WorktreeProvider } from 'coppice';
import { expect, onTestFinished, test } from 'vitest';
import { BIN, BUN, freshPath, makeRepo, PROJECT, Repo, start, until } from '../../../../fixtures/index.ts';

const FILES = Array.from({ length: 8100 }, (_, at) => `folder-${at % 9}/${at}`);

const TAKES_A_BATCH_AND_DIES = "({ job }) => { Atomics.add(job.next, 0, 1); throw new Error('dead'); }";
/** As V8 does when a limit denies a thread its addresses. Where that happens depends on Node's version. */
const ENDS_THE_PROCESS = "process.kill(process.pid, 'SIGKILL')";
const PERMISSION = process.allowedNodeEnvironmentFlags.has('--permission')
  ? '--permission'
  : '--experimental-permission';

/** A copy of the command with another second thread. */
function withThread(listener) {
  const copy = freshPath();
  cpSync(join(PROJECT, 'dist'), copy, { recursive: true, filter: (path) => !path.endsWith('/types') });
  writeFileSync(join(copy, 'package.json'), '{ "type": "module" }');
  const script = `import { parentPort } from 'node:worker_threads'; parentPort.on('message', ${listener});`;
  writeFileSync(join(copy, 'coppice-thread.js'), script);
  return join(copy, 'bin.cjs');
}

test('every file of a large spare is dated: under Node, under Bun, and if the second thread dies or cannot start', async () => {
  const repo = makeRepo(Object.fromEntries(FILES.map((path) => [path, ''])));
  const programs = [
    [process.execPath, BIN],
    [BUN, BIN],
    [process.execPath, withThread(TAKES_A_BATCH_AND_DIES)],
    [process.execPath, PERMISSION, '--allow-fs-read=*', '--allow-fs-write=*', '--allow-child-process', BIN],
    ['sh', '-c', 'ulimit -v 64000000 && exec "$@"', 'sh', process.execPath, withThread(ENDS_THE_PROCESS)],
  ];
  const { spares } = await new WorktreeProvider({ config: { pool: { size: programs.length } } }).warm({
    repo: repo.path,
  });
  const ctimes = (top) => FILES.map((path) => lstatSync(join(top, path)).ctimeMs);
  const before = new Map(
    spares.map(({ path }) => [lstatSync(join(path, 'tree/folder-0')).ino, ctimes(`${path}/tree`)]),
  );
  // A file of the create's own second keeps its time.
  const warmed = Math.floor(Date.now() / 1000);
  await until(() => Date.now() / 1000 > warmed + 1.1);

  for (const [program, ...args] of programs) {
    const { stdout } = await start(program, [...args, 'create', '--json'], { cwd: repo.path }).done;
    const { path } = JSON.parse(stdout);
    const earlier = before.get(lstatSync(join(path, 'folder-0')).ino);
    expect(ctimes(path).filter((ctime, at) => ctime <= earlier[at])).toEqual([]);
    expect(new Repo(path).lines('diff-files', '--name-only')).toEqual([]);
  }
});

test('the second thread dates and stamps by itself, and leaves a batch that fails to the caller', async () => {
  const repo = makeRepo({ a: 'four' });
  const share = (Kind, length) => new Kind(new SharedArrayBuffer(length * Kind.BYTES_PER_ELEMENT));
  const paths = [...Array(256).fill('a'), 'missing'];
  const [stamps, next, states] = [share(Float64Array, paths.length * 3), share(Int32Array, 1), share(Int32Array, 2)];
  const thread = new Worker(join(PROJECT, 'dist/coppice-thread.js'));
  onTestFinished(() => thread.terminate());

  thread.postMessage({ job: { top: repo.path, time: 1000, stamps, next, states }, names: paths.join('\0') });
  await until(() => Atomics.load(states, 1) !== 0);

  const { mtimeMs, ctimeMs, ino } = lstatSync(repo.file('a'));
  expect([...states]).toEqual([1, 2]);
  expect([mtimeMs, ...stamps.slice(255 * 3, 256 * 3)]).toEqual([1_000_000, ctimeMs, ino, 4]);
});
