import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { BIN, coppice, findProgram, freshPath, makeRepo, openTerminal, type Repo } from '../../../../fixtures/index.ts';

function withLockedKey(): Repo {
  const [repo, key] = [makeRepo(), freshPath('key')];
  for (const name of ['SSH_AUTH_SOCK', 'SSH_ASKPASS', 'DISPLAY', 'WAYLAND_DISPLAY']) delete process.env[name];
  execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-a', '1', '-N', 'sesame', '-f', key]);
  repo.git('config', 'commit.gpgSign', 'true');
  repo.git('config', 'gpg.format', 'ssh');
  repo.git('config', 'user.signingKey', key);
  return repo;
}

const RUN = ['run', '-b', 'work', '--', 'touch', 'x'];

test.skipIf(!findProgram('ssh-keygen'))(
  'without a terminal, a locked key keeps the worktree and names the way out',
  async () => {
    const repo = withLockedKey();
    const { status, stderr } = await coppice(repo, ...RUN);
    expect([status, repo.worktrees().length]).toEqual([1, 1]);
    expect(stderr).toMatch(/could not be signed.*ssh-add/s);
  },
);

test.skipIf(!findProgram('ssh-keygen') || !findProgram('tmux'))(
  'on a terminal, a locked key asks for its passphrase',
  async () => {
    const repo = withLockedKey();
    const terminal = openTerminal(repo, [process.execPath, BIN, ...RUN]);
    await terminal.shows(/Enter passphrase/);
    terminal.press('sesame', 'Enter');
    await terminal.shows(/delivered work/);
    expect(repo.git('cat-file', 'commit', 'work')).toContain('SSH SIGNATURE');
  },
);
