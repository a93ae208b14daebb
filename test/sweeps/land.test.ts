import { cpSync, existsSync, lstatSync, readFileSync, rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { deliver, text } from '../../fixtures/delivery.ts';
import { findLitter, freshPath, makeRepo, type Repo } from '../../fixtures/index.ts';
import { fates, land } from '../../fixtures/landing.ts';
import { create, provider, THOROUGH } from '../../fixtures/worktrees.ts';
import { choose, runWithFault } from './scenes.ts';

const SAMPLES = Number(process.env.LAND_SAMPLES ?? 2);
/** The sweep of one scene is split, so that its parts can run side by side or alone. */
const PARTS = THOROUGH ? [1, 2, 3] : [1];
const CASES = [false, true].flatMap((push) => PARTS.map((part) => ({ push, part })));
/** The first and last step, to repeat some of a sweep. */
const [FIRST, LAST] = (process.env.LAND_STEPS ?? '1-Infinity').split('-').map(Number);
const MINE = { 1: 'private, staged', 20: 'private, unstaged' };

/** The run renames a file in which the user has staged and unstaged edits, so for a moment those are in no file. */
async function prepare(): Promise<Repo> {
  const repo = makeRepo({ 'a.txt': text(), 'b.txt': 'b\n', '.coppice.yaml': 'pool: { size: 0 }\n' });
  repo.write({ 'mine.txt': 'private, untracked\n' });
  await deliver(repo, { 'a.txt': null, 'moved.txt': text({ 10: 'run' }), 'b.txt': 'run\n' });
  repo.git('commit', '-qm', 'moves', '--allow-empty');
  repo.write({ 'a.txt': text({ 1: MINE[1] }) }).git('add', 'a.txt');
  return repo.write({ 'a.txt': text(MINE) });
}

/** `expectChecked` is for the targets, until a landing with no check moves them. */
async function recover(repo: Repo, turn: number, push: boolean, expectChecked: () => void): Promise<void> {
  expectChecked();
  if (turn % 2 === 1) {
    // Any command finishes, with no second landing: all of the work is there or none, and no lock is left.
    if (turn % 4 === 1) await provider().prune({ repo: repo.path });
    else await (await create(repo, 'next')).discard();
    expectChecked();
    const hasLanded = repo.filesAt('main').includes('moved.txt');
    expect([repo.status(), repo.branches(), existsSync(repo.file('.git/index.lock'))]).toEqual(
      hasLanded
        ? [['MM moved.txt', '?? mine.txt'], ['main'], false]
        : [['MM a.txt', '?? mine.txt'], ['main', 'work'], false],
    );
  }
  const expected = repo.branches().includes('work') ? ['landed'] : ['landed', 'not-found'];
  expect(expected).toContain(fates(await land(repo, 'work', { push })).work);

  expect(repo.lines('log', '--format=%s')).toEqual(['work', 'moves', 'first']);
  expect([repo.show('main', 'moved.txt'), repo.show('', 'moved.txt'), repo.read('moved.txt')]).toEqual([
    text({ 10: 'run' }),
    text({ 1: MINE[1], 10: 'run' }),
    text({ ...MINE, 10: 'run' }),
  ]);
  expect(repo.status()).toEqual(['MM moved.txt', '?? mine.txt']);
  await provider().prune({ repo: repo.path });
  expect(findLitter(repo).filter((item) => !/^refs\/coppice\/saved\/|\.tmp$/.test(item))).toEqual([]);
  // The branch is gone, so only these have the baseline.
  expect(repo.refs('refs/coppice/saved/work-*/*').map((ref) => repo.show(ref, 'mine.txt'))).toContain(
    'private, untracked\n',
  );
  // Git refuses this while a lock is left.
  repo.git('commit', '-qm', 'mine');
  expect(repo.git('fsck', '--no-dangling')).toBe('');
}

test.for(CASES)(
  'after SIGKILL at any step of a landing the target is old or checked, and the next command finishes (push: $push, part $part)',
  { timeout: 3_600_000 },
  async ({ push, part }, { annotate }) => {
    const repo = await prepare();
    const remote = repo.clone('--bare', '--template=', '--single-branch', '--no-local');
    repo.git('remote', 'add', 'origin', remote.path);
    const copies = [repo, remote].map(({ path }) => ({ path, copy: freshPath('copy') }));
    const checked = freshPath('checked');
    const args = ['land', 'work', '--check', `git rev-parse HEAD > '${checked}'`, ...(push ? ['--push'] : [])];
    const old = repo.rev('main');
    const expectChecked = (): void => {
      for (const tip of [repo.rev('main'), remote.rev('main')])
        if (tip !== old) expect(readFileSync(checked, 'utf8').trim()).toBe(tip);
      if (push && repo.rev('main') !== old) expect(remote.rev('main')).toBe(repo.rev('main'));
    };
    // Git's file monitor has a socket there.
    const filter = (path) => !lstatSync(path).isSocket();
    for (const { path, copy } of copies) cpSync(path, copy, { recursive: true, filter });
    const steps = /^steps: (.*)$/m.exec((await runWithFault(repo, 'count', args)).stderr)?.[1].split(',') ?? [];
    // The samples are of the last third, in which the checkout and the target change.
    const all = THOROUGH ? choose(steps.length, steps.length) : choose(steps.length, 3 * SAMPLES).slice(-SAMPLES);
    const points = all.filter((point, at) => at % PARTS.length === part - 1 && point >= FIRST && point <= LAST);

    let killed = 0;
    for (const [turn, point] of points.entries()) {
      for (const path of [repo.path, remote.path, checked]) rmSync(path, { recursive: true, force: true });
      for (const { path, copy } of copies) cpSync(copy, path, { recursive: true });
      if ((await runWithFault(repo, `kill:${point}`, args)).signal === 'SIGKILL') killed++;
      try {
        await recover(repo, turn, push, expectChecked);
        expect(remote.rev('main')).toBe(push ? repo.rev('main^') : old);
      } catch (cause) {
        throw new Error(`After kill:${point} (${steps[point - 1]}), turn ${turn}: ${cause}`, { cause });
      }
    }
    // The number of steps varies by a few, with what runs side by side.
    expect(killed).toBeGreaterThan(points.length * 0.8);
    await annotate(`${killed} kills, over ${steps.length} steps`);
  },
);
