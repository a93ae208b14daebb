/** @module-tag disk */
import { execFileSync } from 'node:child_process';
import {
  existsSync,
  mkdirSync,
  readdirSync,
  renameSync,
  statfsSync,
  unlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { INSTALL, Project } from '../../../../../fixtures/dependencies.ts';
import { CAN_MOUNT, Disk } from '../../../../../fixtures/disk.ts';
import { findProgram, freshPath } from '../../../../../fixtures/index.ts';
import { daysAgo } from '../../../../../fixtures/worktrees.ts';

const large = (megabytes) => `mkdir node_modules; head -c ${megabytes}000000 /dev/urandom > node_modules/large`;
const fileIn = (entry, path) =>
  join(entry, readdirSync(entry).find((name) => !name.endsWith('.json')) ?? '', 'node_modules', path);

test('the least recently used install makes room for a new one', async () => {
  const project = new Project(large(1), { installCacheSize: '2.5MB' });
  const seen = [];
  for (const lock of ['a', 'b', 'a', 'c', 'a', 'b']) {
    project.repo.write({ lock });
    seen.push((await project.create()).installed);
  }

  expect(seen).toEqual(['ran', 'ran', 'cached', 'ran', 'cached', 'ran']);
  expect(await project.listInstalls()).toHaveLength(2);
});

test('an install that is larger than the cache is not kept, and a warning says so', async () => {
  const project = new Project(large(1), { installCacheSize: '500kB' });

  expect((await project.create()).warnings).toEqual([expect.stringContaining('installCacheSize')]);
  expect(await project.listInstalls()).toEqual([]);
});

test('prune removes what is unused, unfinished or beyond the size', async () => {
  const project = new Project(large(1));
  for (const lock of ['a', 'b', 'c']) {
    project.repo.write({ lock });
    await project.create();
  }
  const [newest, , oldest] = await project.listInstalls();
  utimesSync(oldest.path, daysAgo(8), daysAgo(8));
  mkdirSync(join(dirname(oldest.path), 'abc.draft.4194304'));
  project.repo.write({ '.coppice.yaml': 'installCacheSize: 1.5MB\n' });

  const { removed } = await project.provider.prune({ repo: project.repo.path });

  expect(removed.flatMap(({ kind, reason }) => (kind === 'install' ? reason : []))).toEqual([
    'it was never finished',
    expect.stringContaining("beyond the cache's size"),
    'not used for 7 days',
  ]);
  expect(await project.listInstalls()).toEqual([newest]);
});

test.each([
  ['a file is cut short', (entry) => writeFileSync(fileIn(entry, 'one/index.js'), '')],
  ['a shim is cut short', (entry) => writeFileSync(fileIn(entry, '.bin/one'), '')],
  ['a file is gone', (entry) => unlinkSync(fileIn(entry, 'two/index.js'))],
  ['its record is empty', (entry) => writeFileSync(join(entry, 'install.json'), '')],
])('a cached install is made anew if %s', async (_name, damage) => {
  const project = new Project();
  await project.create();
  damage((await project.listInstalls())[0].path);

  expect((await project.create()).installed).toBe('ran');
  const { tree, installed } = await project.create();
  expect([installed, execFileSync(tree.file('node_modules/.bin/one'), { encoding: 'utf8' })]).toEqual([
    'cached',
    'v1\n',
  ]);
});

test('a create whose entry is trimmed under it installs in a clean worktree', async () => {
  const project = new Project(`test ! -e node_modules\n${INSTALL}`);
  await project.create();
  const [{ path }] = await project.listInstalls();
  const onProgress = ({ message }) => message === 'Copying the cached install' && renameSync(path, freshPath('gone'));

  expect(await project.create({ onProgress })).toMatchObject({ installed: 'ran', warnings: [] });
});

test.skipIf(!CAN_MOUNT)('a cached install is whole after a power cut', async () => {
  const disk = new Disk();
  const project = new Project(INSTALL, {}, {}, join(disk.path, 'home'));
  await project.create();
  disk.reboot();

  const { tree, installed } = await project.create();

  expect([installed, tree.read('node_modules/two/index.js')]).toEqual(['cached', 'two\n']);
});

test.skipIf(!CAN_MOUNT)('a disk with no room for the cache leaves no entry, and the run starts', async () => {
  const project = new Project(large(16), {}, {}, join(new Disk().path, 'home'));

  const { tree, warnings } = await project.create();

  expect(warnings).toEqual([expect.stringMatching(/not cached.*(ENOSPC|space)/)]);
  expect([existsSync(tree.file('node_modules/large')), await project.listInstalls()]).toEqual([true, []]);
});

test.skipIf(!CAN_MOUNT || !findProgram('mkfs.xfs'))(
  'on XFS copies share their blocks until one is written',
  async () => {
    const disk = new Disk('xfs');
    const project = new Project(`${large(20)}; echo v1 > node_modules/small`, {}, {}, join(disk.path, 'home'));
    const free = () => statfsSync(disk.path).bfree * statfsSync(disk.path).bsize;
    await project.create();
    const before = free();
    const second = await project.create();
    writeFileSync(second.tree.file('node_modules/small'), 'v2', { flag: 'r+' });

    expect((await project.create()).tree.read('node_modules/small')).toBe('v1\n');
    expect(before - free()).toBeLessThan(10_000_000);
  },
);
