import { mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { WorktreeProvider } from 'coppice';
import { expect, test } from 'vitest';
import { makeRepo, startRun, testHome } from '../../../fixtures/index.ts';
import { claimPortRange } from '../../../fixtures/runtime.ts';
import { listOwnFolders } from '../../core/src/files.ts';

const entriesBelow = (top) => readdirSync(top, { recursive: true, withFileTypes: true });

/** As a file manager would, in a folder and all below it. */
function litter(top) {
  const below = entriesBelow(top).filter((entry) => entry.isDirectory());
  for (const folder of [top, ...below.map(({ parentPath, name }) => join(parentPath, name))]) {
    for (const name of ['.DS_Store', 'Thumbs.db', '._work.json']) writeFileSync(join(folder, name), 'litter');
  }
}

function deleteFilesBelow(top) {
  for (const entry of entriesBelow(top)) if (entry.isFile()) rmSync(join(entry.parentPath, entry.name));
}

test("stray files in the store, the runtime folder and a run's folders are passed over, also inside a lease", async () => {
  const repo = makeRepo();
  const provider = new WorktreeProvider({ config: { portRange: await claimPortRange(1), deny: ['gh'] } });
  const [options, store] = [{ repo: repo.path }, join(repo.path, '.git', 'coppice')];
  const run = await provider.create({ ...options, branch: 'work' });
  mkdirSync(join(store, 'scratch'), { recursive: true });
  await provider.withLock('db', () => {
    for (const top of [store, process.env.COPPICE_RUNTIME_DIR, join(testHome().coppiceHome, 'runs')]) litter(top);
  });

  await expect(provider.adopt('work', options)).rejects.toMatchObject({ code: 'WORKTREE_HELD' });
  expect(await provider.withLock('db', () => 'taken')).toBe('taken');
  expect((await run.release()).blockedCalls).toEqual([]);
  const again = await provider.adopt('work', options);
  expect(again.warnings).toEqual([]);
  await again.finalize();
  expect(listOwnFolders(join(store, 'leases'))).toEqual([]);
  expect((await provider.doctor(options)).findings).toEqual([]);
  expect(JSON.stringify(await provider.prune({ all: true }))).not.toMatch(/DS_Store|Thumbs|\._work/);
});

test('a file in the place of a lease does not keep its branch from being used', async () => {
  const repo = makeRepo();
  const leases = join(repo.path, '.git', 'coppice', 'leases');
  const run = await startRun(repo);
  const [slot] = readdirSync(leases);
  await run.release();
  writeFileSync(join(leases, slot), '');
  expect((await startRun(repo)).adopted).toBe(true);
});

test('ports and locks whose files a cleaner of /tmp deleted can be taken again', async () => {
  const repo = makeRepo();
  const provider = new WorktreeProvider({ config: { portRange: await claimPortRange(1) } });
  const first = await provider.create({ repo: repo.path });
  await provider.withLock('db', async () => {
    deleteFilesBelow(process.env.COPPICE_RUNTIME_DIR);
    expect(await provider.withLock('db', () => 'taken')).toBe('taken');
  });
  await first.discard();
  const second = await provider.create({ repo: repo.path });
  expect(second.env.COPPICE_PORT_BASE).toBe(first.env.COPPICE_PORT_BASE);
  await second.discard();
});
