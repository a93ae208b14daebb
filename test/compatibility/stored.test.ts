import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { WorktreeProvider } from 'coppice';
import { expect, test } from 'vitest';
import { findLitter, inside, makeRepo, startRun } from '../../fixtures/index.ts';
import { FORMATS, findDeclaredFormats, findListedFormats } from './formats.ts';
import { placeholdersFor, recordFormats, recordReleasedWorktree, SAMPLES } from './samples.ts';
import { RECORDING } from './snapshot.ts';

const readSample = (name: string) => readFileSync(join(SAMPLES, name), 'utf8');
const samplesOf = (name: string) => readdirSync(SAMPLES).filter((file) => file.startsWith(`${name}.v`));

if (RECORDING) {
  test('records the samples of new formats', recordFormats);
  test('records a released worktree', recordReleasedWorktree);
}

test('every version of every stored format has a sample', () => {
  const declared = findDeclaredFormats().map(({ constant }) => constant);

  expect(declared.sort(), "List a new format in store's table.ts, and have the run in samples.ts write it").toEqual(
    findListedFormats().sort(),
  );
  for (const [name, { version }] of Object.entries(FORMATS)) {
    const wanted = Array.from({ length: version }, (_, earlier) => `${name}.v${earlier + 1}.txt`);
    expect(samplesOf(name), '`npm run snapshots` records a new one').toEqual(expect.arrayContaining(wanted));
  }
});

test.each(Object.keys(FORMATS))('a stored %s record stays readable, with all that it says', (name) => {
  expect.hasAssertions();
  for (const sample of samplesOf(name)) {
    const { format: _format, ...content } = JSON.parse(readSample(sample));
    expect(FORMATS[name].read(join(SAMPLES, sample)), sample).toMatchObject(content);
  }
});

test('a settings file with every key still takes effect', async () => {
  const repo = makeRepo({ '.coppice.yaml': readSample('settings.yaml'), '.gitignore': '.env\n*.log\n' });
  repo.write({ '.env': 'secret\n', 'data.sqlite': '' });

  const run = await startRun(repo);

  const { PORT, DB_PORT, COPPICE_STATE_DIR, COPPICE_TASK_DIR } = run.env;
  expect(run.path.startsWith(repo.file('.worktrees/'))).toBe(true);
  expect(Number(PORT)).toBeGreaterThanOrEqual(21000);
  expect(run.env).toMatchObject({
    COPPICE_PORT_COUNT: '20',
    DATABASE_URL: `postgres://localhost:${DB_PORT}/app`,
    RETRIES: '3',
    HOME: join(COPPICE_STATE_DIR, 'home'),
  });
  expect(readdirSync(run.path).sort()).toEqual(['.coppice.yaml', '.env', '.git', '.gitignore', 'ready.log']);
  await run.exec('deploy', ['-c', 'mkdir .engine; touch .engine/x; gh auth; true']);
  expect(await run.finalize()).toMatchObject({ branch: null, blockedCalls: [{ program: 'gh', args: ['auth'] }] });
  expect(readdirSync(COPPICE_TASK_DIR).sort()).toEqual(['setup', 'teardown']);
});

test('a stored released worktree is listed, adopted and finalized, and its sidecars stay off the branch', async () => {
  const { repo, path } = restoreReleasedWorktree();
  const provider = new WorktreeProvider();
  const baseline = repo.rev('sample');

  expect(await provider.list({ all: true })).toMatchObject([{ path, branch: 'sample', state: 'idle' }]);
  expect(await provider.doctor({ repo: repo.path })).toMatchObject({ findings: [] });
  const worktree = await provider.adopt('sample', { repo: repo.path });
  expect(worktree).toMatchObject({ path, adopted: true, baseline, baseCommit: baseline });
  expect(inside(worktree).read('brief.md')).toBe('The task\n');
  expect(readFileSync(join(worktree.env.COPPICE_STATE_DIR, 'session'), 'utf8')).toBe('kept\n');
  const outcome = await worktree.finalize();

  expect(outcome).toMatchObject({ branch: 'sample', baseCommit: baseline, trash: null, warnings: [] });
  expect(repo.changed(baseline, 'sample')).toEqual(['AGENTS.md', 'work.txt']);
  expect(repo.show('sample', 'AGENTS.md')).toBe('# More rules\n# Rules\n');
  expect(existsSync(path)).toBe(false);
  expect(findLitter(repo)).toEqual(['sample']);
});

/** With git alone, so that no code of today's has a part in the state. */
function restoreReleasedWorktree() {
  const repo = makeRepo(null);
  const { path, history, files } = JSON.parse(
    placeholdersFor(repo).reduce((text, pair) => text.replaceAll(...pair), readSample('released-worktree.txt')),
  );
  execFileSync('git', ['fast-import', '--quiet'], { cwd: repo.path, input: history });
  repo.git('reset', '-q', '--hard');
  repo.git('worktree', 'add', '-q', path, 'sample');
  inside({ path: '/' }).write(files);
  return { repo, path };
}
