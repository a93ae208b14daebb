import { cpSync, lstatSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { WorktreeProvider } from 'coppice';
import { expect, onTestFinished, test } from 'vitest';
import { BIN, BUN, freshPath, makeRepo, PROJECT, Repo, start, until } from '../../../../fixtures/index.ts';

const FILES = Array.from({ length: 8100 }, (_, at) => `folder-${at % 9}/${at}`);

/** A copy of the command whose second thread takes a batch and dies before it has done any of it. */
function withDyingThread() {
  const copy = freshPath();
  cpSync(join(PROJECT, 'dist'), copy, { recursive: true, filter: (path) => !path.endsWith('/types') });
  writeFileSync(join(copy, 'package.json'), '{ "type": "module" }');
  const take = "({ job }) => { Atomics.add(job.next, 0, 1); throw new Error('dead'); }";
  const script = `import { parentPort } from 'node:worker_threads'; parentPort.on('message', ${take});`;
  writeFileSync(join(copy, 'coppice-thread.js'), script);
  return join(copy, 'bin.cjs');
}

test('every file of a large spare is dated: under Node, under Bun, and if the second thread dies', async () => {
  const repo = makeRepo(Object.fromEntries(FILES.map((path) => [path, ''])));
  const programs = [
    [process.execPath, BIN],
    [BUN, BIN],
    [process.execPath, withDyingThread()],
  ];
  const { spares } = await new WorktreeProvider({ config: { pool: { size: 3 } } }).warm({ repo: repo.path });
  const ctimes = (top) => FILES.map((path) => lstatSync(join(top, path)).ctimeMs);
  const before = new Map(
    spares.map(({ path }) => [lstatSync(join(path, 'tree/folder-0')).ino, ctimes(`${path}/tree`)]),
  );
  // A file of the create's own second keeps its time.
  const warmed = Math.floor(Date.now() / 1000);
  await until(() => Date.now() / 1000 > warmed + 1.1);

  for (const [runtime, bin] of programs) {
    const { stdout } = await start(runtime, [bin, 'create', '--json'], { cwd: repo.path }).done;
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
