import { execFileSync, spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { BIN, failureOf, inside, makeRepo, start } from '../../../../fixtures/index.ts';
import { create, makeSuperproject, untilSnapshotHolds } from '../../../../fixtures/worktrees.ts';

const canMount = spawnSync('unshare', ['-rm', 'mount', '--bind', '/dev/null', BIN]).status === 0;

test.each(['a first', 'a repeated'])(
  '%s snapshot leaves out FIFOs, and names those that are not ignored',
  async (kind) => {
    const repo = makeRepo({ 'a.txt': 'a\n', empty: '', 'src/b.txt': 'b\n', '.gitignore': 'ignored\n' });
    if (kind === 'a repeated') await untilSnapshotHolds(repo);
    repo.write({ 'a.txt': null, empty: null, 'src/b.txt': 'edited\n' });
    execFileSync('mkfifo', ['a.txt', 'empty', 'src/pipe', 'ignored'], { cwd: repo.path });

    const worktree = await create(repo);

    expect(worktree.warnings).toEqual([expect.stringMatching(/a FIFO or a socket: a\.txt, empty, src\/pipe\.$/)]);
    expect([repo.changed('main', 'work'), inside(worktree).read('a.txt')]).toEqual([['src/b.txt'], 'a\n']);
  },
);

test('a FIFO on which git would wait for ever fails a replay by name, and not a create without one', async () => {
  const repo = makeRepo();
  execFileSync('mkfifo', [repo.file('.gitignore')]);

  expect(await failureOf(create(repo))).toMatchObject({ code: 'REPLAY_FAILED', files: ['.gitignore'] });
  expect(await create(repo, 'work', { replay: false })).toMatchObject({ sourceDirty: true });
});

test.skipIf(!canMount)(
  'files that a test home masks are left out and named, and replayed again outside it',
  async () => {
    const repo = makeSuperproject().write({ 'a.txt': 'edited\n', '.bashrc': 'mine\n', '.coppice.yaml': '' });
    const masked = ['.bashrc', '.coppice.yaml', '.gitmodules', 'lib/lib.txt'];
    const script = `for file in ${masked.join(' ')}; do mount --bind /dev/null $file; done; exec "$@"`;
    const command = [process.execPath, BIN, 'run', '--', 'cat', 'a.txt', 'lib/lib.txt'];

    const { stdout, stderr } = await start('unshare', ['-rm', 'sh', '-ec', script, 'sh', ...command], {
      cwd: repo.path,
    }).done;

    expect(stdout).toBe('edited\nlib\n');
    expect(stderr).toContain(`a socket: ${masked.join(', ')}.`);
    expect(inside(await create(repo)).read('.bashrc')).toBe('mine\n');
  },
);
