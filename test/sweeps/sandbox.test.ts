import { expect, test } from 'vitest';
import { start } from '../../fixtures/index.ts';
import { HAS_SANDBOX } from '../../fixtures/sandbox.ts';
import { EVERY_KIND, EVERY_KIND_SAVED, listSaved, WORK_HELPERS, work } from '../../fixtures/sandbox-git.ts';
import { create, provider } from '../../fixtures/worktrees.ts';
import { again, type Scene, sweepKills } from './scenes.ts';

const SAMPLES = Number(process.env.SANDBOX_SAMPLES ?? 1);

const SCENES: Record<string, Scene> = {
  create: {
    args: ['create', '--sandbox', '--branch', 'work', '--ttl', '0'],
    prepare: async () => {},
    async recover(repo, turn) {
      if (turn % 2) await provider().prune({ repo: repo.path });
      const worktree = await create(repo, 'work', { sandbox: true });
      await work(worktree, 'test -z "$(git status --short)"; commit own');
      expect((await worktree.finalize()).files).toEqual([{ path: 'own', status: 'added' }]);
    },
  },
  finalize: {
    args: ['finalize', 'work'],
    async prepare(repo) {
      const { env } = await create(repo, 'work', { sandbox: true, detach: true });
      // The work is done after the command has ended, so that none of it is in the clone yet.
      const fifos = `mkfifo "$TMPDIR/go" "$TMPDIR/done"`;
      const later = `trap 'echo > "$TMPDIR/done"' EXIT; read -r go < "$TMPDIR/go"; ${WORK_HELPERS}; ${EVERY_KIND}; echo left > left`;
      await provider().exec('work', 'sh', ['-c', `${fifos}; (${later}) >/dev/null 2>&1 </dev/null &`], {
        repo: repo.path,
      });
      await start('sh', ['-c', 'echo > go; cat done'], { cwd: env.TMPDIR }).done;
      expect(repo.filesAt('work')).not.toContain('first');
    },
    async recover(repo, turn) {
      if (turn % 3 === 1) await provider().prune({ repo: repo.path });
      if (turn % 3 === 2) await provider().doctor({ repo: repo.path, fix: true });
      await again(provider().finalize('work', { repo: repo.path }));
      expect(repo.filesAt('work')).toEqual(expect.arrayContaining(['first', 'last', 'left']));
      expect(listSaved(repo)).toEqual(EVERY_KIND_SAVED);
    },
  },
};

test.skipIf(!HAS_SANDBOX).for(Object.entries(SCENES))(
  'after SIGKILL at any step of a sandboxed %s, the next command goes on and no work is lost',
  { timeout: 3_600_000 },
  async ([, scene], { annotate }) => void (await annotate(await sweepKills(scene, SAMPLES))),
);
