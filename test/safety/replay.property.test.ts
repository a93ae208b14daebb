import { chmodSync, lstatSync, mkdirSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { inside, makeRepo, type Repo, readCheckout, readFiles } from '../../fixtures/index.ts';
import { create, THOROUGH } from './helpers.ts';

// Few names, so that edits meet: a file becomes a folder, a staged file is deleted, a link takes a file's place.
const name = fc.constantFrom('a', 'b', 'c d', '-é*\n');
const path = fc.array(name, { minLength: 1, maxLength: 2 }).map((parts) => parts.join('/'));
const content = fc.oneof(fc.constantFrom('', 'x\n', 'y\n', 'x\r\ny'), fc.uint8Array({ maxLength: 40 }));
const flags = ['add', 'add -N', 'rm --cached -rf', 'update-index --assume-unchanged', 'update-index --skip-worktree'];
const write = fc.record({ kind: fc.constant('write'), path, content });
const edit = fc.oneof(
  { arbitrary: write, weight: 3 },
  fc.record({ kind: fc.constantFrom('delete', 'chmod'), path }),
  fc.record({ kind: fc.constant('link'), path, to: name }),
  fc.record({ kind: fc.constant('move'), path, to: name }),
  { arbitrary: fc.record({ kind: fc.constant('git'), path, to: fc.constantFrom(...flags) }), weight: 3 },
);
const edits = fc.array(edit, { maxLength: 12, size: 'max' });

interface Edit {
  kind: string;
  path: string;
  content?: string | Uint8Array;
  to?: string;
}

const put = (at: string) => ({ kind: 'write', path: at, content: '' }) as const;
const git = (to: string) => ({ kind: 'git', path: 'a', to }) as const;
const loop = { kind: 'link', path: 'a', to: 'a' } as const;

/** What `git stash create` or a plain look at the files gets wrong: first commit, the user's edits, the run's edits. */
const HARD_CASES = [
  [[put('a')], [{ kind: 'delete', path: 'a/b' }], []],
  [[put('a/a')], [loop], []],
  [[put('a/a')], [], [loop]],
  [[put('b')], [put('a'), git('add'), git('update-index --skip-worktree'), { kind: 'delete', path: 'a' }], []],
];

function apply(repo: Repo, { kind, path: at, content: text = '', to = '' }: Edit): void {
  const file = repo.file(at);
  const statOf = (place: string) => lstatSync(place, { throwIfNoEntry: false });
  if (kind === 'git') return void repo.tryGit('--literal-pathspecs', ...to.split(' '), '--', at);
  if (!statOf(dirname(file))?.isDirectory()) {
    rmSync(dirname(file), { force: true });
    mkdirSync(dirname(file));
  }
  if (kind === 'chmod') return void (statOf(file)?.isFile() && chmodSync(file, (statOf(file)?.mode ?? 0) ^ 0o111));
  if (kind === 'move') return void (statOf(file) && !statOf(repo.file(to)) && renameSync(file, repo.file(to)));
  if (kind !== 'write' || !statOf(file)?.isFile()) rmSync(file, { recursive: true, force: true });
  if (kind === 'write') writeFileSync(file, text);
  if (kind === 'link') symlinkSync(to, file);
}

test('for random working trees, the run sees what the user sees, and the branch has what the run left', {
  timeout: 3_600_000,
}, async () => {
  const property = fc.asyncProperty(
    fc.array(write, { minLength: 2, maxLength: 6 }),
    edits,
    edits,
    async (first, byUser, byRun) => {
      const repo = makeRepo(null);
      for (const one of first) apply(repo, one);
      repo.commit();
      for (const one of byUser) apply(repo, one);
      const before = readCheckout(repo);

      const worktree = await create(repo);
      const tree = inside(worktree);
      expect([readFiles(tree.path), tree.status(), worktree.warnings]).toEqual([before.files, [], []]);

      for (const one of byRun) apply(tree, one);
      const left = readFiles(tree.path);
      const { commit } = await worktree.finalize();
      expect(readCheckout(repo)).toEqual(before);
      const check = makeRepo(null);
      repo.git(`--work-tree=${check.path}`, 'read-tree', '--empty');
      repo.git(`--work-tree=${check.path}`, 'read-tree', '--reset', '-u', commit);
      expect(readFiles(check.path)).toEqual(left);
    },
  );
  await fc.assert(property, { seed: 20_261_225, examples: HARD_CASES, numRuns: THOROUGH ? 300 : 12 });
});
