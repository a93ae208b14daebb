import { rmSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import {
  findLitter,
  inside,
  isAlive,
  killAll,
  makeRepo,
  type Repo,
  startCoppice,
  startRun,
  until,
} from '../../../../fixtures/index.ts';
import { HAS_SANDBOX, listSandboxProcesses, say } from '../../../../fixtures/sandbox.ts';
import {
  EVERY_KIND,
  EVERY_KIND_SAVED,
  expectCleanGc,
  listSaved,
  WORK_HELPERS,
  work,
} from '../../../../fixtures/sandbox-git.ts';
import { provider, recordFile } from '../../../../fixtures/worktrees.ts';

/** Returns once the command has done `script` and stands still. The result kills Coppice and the sandbox. */
async function startLive(repo: Repo, script: string): Promise<() => Promise<void>> {
  const command = ['sh', '-c', `${WORK_HELPERS}; ${script}; echo ready; exec sleep 600`];
  const { pid, output } = startCoppice(repo, ['run', '--sandbox', '--branch', 'work', '--', ...command]);
  await until(() => output.stdout.includes('ready') || !isAlive(pid));
  expect(output.stdout, output.stderr).toContain('ready');
  return async () => {
    await killAll(pid);
    // One may take the next with it.
    for (const other of listSandboxProcesses()) await killAll(other).catch(() => {});
    await until(async () => (await provider().get('work', { repo: repo.path }))?.state === 'abandoned');
  };
}

type Options = { repo: string };

const RECOVERIES: Record<string, (options: Options) => Promise<unknown>> = {
  finalize: (options) => provider().finalize('work', options),
  prune: (options) => provider().prune({ ...options, olderThan: 0 }),
  doctor: (options) => provider().doctor({ ...options, fix: true }),
  'an adoption': async (options) => {
    const run = await provider().adopt('work', options);
    await work(run, 'git stash pop; commit next');
    return [run.warnings, await run.release()];
  },
  'an adoption without the sandbox': async (options) => {
    const run = await provider().adopt('work', { ...options, sandbox: false });
    inside(run).commit({ next: 'n\n' });
    return [run.warnings, await run.finalize()];
  },
  'a prune after its folder was deleted': async (options) => {
    rmSync(await provider().path('work', options), { recursive: true });
    return provider().prune(options);
  },
};

describe.skipIf(!HAS_SANDBOX)('the commits in a sandbox', () => {
  test.for(Object.entries(RECOVERIES))('are saved and named after SIGKILL, by %s', async ([, recover]) => {
    const repo = makeRepo();
    const kill = await startLive(repo, `${EVERY_KIND}; touch "$(git rev-parse --git-path index.lock)"`);
    await kill();
    expectCleanGc(repo);

    const said = JSON.stringify(await recover({ repo: repo.path }));

    expectCleanGc(repo);
    expect(repo.filesAt('work')).toEqual(expect.arrayContaining(['first', 'last']));
    // A detached commit is saved only with the worktree's removal. Until then its log has it.
    const isLasting = (saved: string): boolean => !saved.includes('detached');
    expect(listSaved(repo).filter(isLasting)).toEqual(EVERY_KIND_SAVED.filter(isLasting));
    for (const ref of repo.refs('refs/coppice/saved')) expect(said).toContain(ref);
    if (repo.worktrees().length > 0) await provider().finalize('work', { repo: repo.path });
    expect(listSaved(repo)).toEqual(EVERY_KIND_SAVED);
    expect(findLitter(repo)).toEqual(['work', ...repo.refs('refs/coppice/saved')]);
  });

  test('are listed while its command runs, and saved by a discard after SIGKILL', async () => {
    const repo = makeRepo();
    const options = { repo: repo.path };
    const kill = await startLive(repo, EVERY_KIND);

    expect(await provider().list({ ...options, details: true })).toMatchObject([{ ahead: 2, uncommitted: 0 }]);
    const { stdout } = await provider().exec('work', 'git', ['stash', 'list'], options);
    expect(stdout).toContain('On work: stashed');
    expectCleanGc(repo);
    await kill();
    await provider().discard('work', options);

    expect(listSaved(repo)).toEqual([...EVERY_KIND_SAVED, 'discarded last'].sort());
  });

  test("are saved by doctor when the worktree's record is lost", async () => {
    const repo = makeRepo();
    await (await startLive(repo, EVERY_KIND))();
    rmSync(recordFile(repo, 'work'));

    await provider().doctor({ repo: repo.path, fix: true });

    expect(listSaved(repo)).toEqual(
      expect.arrayContaining(['branch on-side', 'stash On work: stashed', 'tag release']),
    );
    expect(repo.filesAt('work')).toContain('last');
  });

  test('and those that the user makes outside are both kept', async () => {
    const repo = makeRepo();
    const run = await startRun(repo, { sandbox: true });
    run.tree.commit({ outside: 'o\n' }, 'outside');
    expect(await say(run, 'git log -1 --format=%s; git status --short')).toBe('outside');
    await run.release();

    const kill = await startLive(repo, 'commit inside');
    run.tree.git('commit', '-q', '--allow-empty', '-m', 'meanwhile');
    await kill();
    const { warnings } = await provider().finalize('work', { repo: repo.path });

    expect(repo.lines('log', '--format=%s', 'work')).toEqual(['inside', 'outside', 'first']);
    expect(listSaved(repo)).toEqual(['rewritten meanwhile']);
    expect(warnings).toEqual([expect.stringContaining('both inside and outside')]);
  });

  test('are kept when the user checks out its branch and commits there', async () => {
    const repo = makeRepo();
    const run = await startRun(repo, { sandbox: true });
    await work(run, 'git switch -q --detach');
    repo.git('switch', '-q', 'work');
    await work(run, 'git update-ref refs/heads/work "$(git commit-tree -p HEAD -m inside HEAD^{tree})"');
    repo.commit({ outside: 'o\n' }, 'outside');

    await work(run, 'true');
    const { warnings } = await run.release();

    expect(listSaved(repo)).toEqual(['branch inside']);
    expect([repo.git('log', '-1', '--format=%s'), warnings]).toEqual(['outside', [expect.stringContaining('saved/')]]);
  });
});
