import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { BIN, BUN, freshPath, makeRepo, PROJECT, start } from '../fixtures/index.ts';
import { HAS_ORDINARY_USER, nodeAsOrdinaryUser } from '../fixtures/ordinary-user.ts';

const PROGRAM = join(PROJECT, 'fixtures/agents/life-cycle.mjs');

function bundle(format: 'esm' | 'cjs', entry = PROGRAM): string {
  const outfile = freshPath(format === 'esm' ? 'engine.mjs' : 'engine.cjs');
  const flags = ['--bundle', '--platform=node', `--format=${format}`, `--outfile=${outfile}`, '--log-level=error'];
  execFileSync(join(PROJECT, 'node_modules/.bin/esbuild'), [entry, ...flags]);
  return outfile;
}

/** The program leaves a read-only folder, which is no obstacle to root. */
function runBundle(format: 'esm' | 'cjs', repo: { path: string }) {
  const args = [bundle(format), repo.path];
  return HAS_ORDINARY_USER ? nodeAsOrdinaryUser(repo, ...args) : start(process.execPath, args).done;
}

test.for([
  ['under Bun', (repo) => start(BUN, [PROGRAM, repo.path]).done],
  ['in an ESM bundle', (repo) => runBundle('esm', repo)],
  ['in a CommonJS bundle', (repo) => runBundle('cjs', repo)],
] as const)("the library's whole life cycle works %s", async ([, run]) => {
  const repo = makeRepo({
    'a.txt': 'a\n',
    '.gitignore': 'out/\nlocal/\nnode_modules/\n',
    '.worktreeinclude': 'local/\n',
  });
  repo.write({ 'local/l': 'l\n', 'draft.txt': 'd\n' });
  const { stdout, stderr } = await run(repo);

  expect(stderr).toBe('');
  expect(JSON.parse(stdout)).toEqual({
    spares: 1,
    exec: [3, 'in'],
    held: 'WORKTREE_HELD',
    isSelf: true,
    states: ['idle'],
    files: ['delivered.txt'],
    trash: ['out/'],
    saved: true,
    gone: true,
    insertions: 1,
    patched: true,
    applied: 'delivered\n',
    delivered: ['delivered'],
    locked: 'in\n',
    kept: [expect.stringContaining('1 checkpoint'), 'its work is not merged'],
    findings: [],
  });
});

test.for(['esm', 'cjs'] as const)('the Archon adapter loads from a bundle in %s', async (format) => {
  const file = bundle(format, join(PROJECT, 'dist/archon.js'));
  const script = 'import(process.argv[1]).then((all) => console.log(Object.keys(all.default ?? all).join()))';
  expect((await start(process.execPath, ['-e', script, file]).done).stdout).toContain('Provider');
});

test('the command works under Bun', async () => {
  const repo = makeRepo();
  const ended = await start(BUN, [BIN, 'run', '-b', 'work', '--', 'sh', '-c', 'echo n > new.txt; exit 4'], {
    cwd: repo.path,
  }).done;
  expect([ended.status, repo.show('work', 'new.txt')]).toEqual([4, 'n\n']);
});
