import { execFileSync, spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { WorktreeProvider } from 'coppice';
import { expect, test } from 'vitest';
import { freshPath, inside, makeRepo, writeScript } from '../../../../../fixtures/index.ts';

const HAS_VENV = spawnSync('python3', ['-c', 'import venv']).status === 0;
const FILES = { '.gitignore': '.venv\n__pycache__\n*.local\n', 'src/app.py': 'WHERE = __file__\n' };

/** A virtualenv with an editable install, a launcher and a compiled module, as pip leaves them. */
const MAKE_VENV = `
python3 -m venv --without-pip .venv
site=$(echo .venv/lib/python*/site-packages)
echo "$PWD/src" > $site/app.pth
echo 'import app, sys; print(sys.prefix); print(app.WHERE)' > $site/report.py
.venv/bin/python -m compileall -q "$PWD/$site"
case "$PWD" in
  *' '*) printf '#!/bin/sh\\n"exec" "%s" "$0"\\nimport report\\n' "$PWD/.venv/bin/python" ;;
  *) printf '#!%s\\nimport report\\n' "$PWD/.venv/bin/python" ;;
esac > .venv/bin/report
chmod +x .venv/bin/report
`;

function expectOwnVenv({ path, warnings }, other) {
  expect(spawnSync('grep', ['-rlF', other, '.venv'], { cwd: path, encoding: 'utf8' }).stdout).toBe('');
  expect(execFileSync(join(path, '.venv/bin/report'), { encoding: 'utf8' })).toBe(
    `${path}/.venv\n${path}/src/app.py\n`,
  );
  expect(warnings).toEqual([]);
}

test.skipIf(!HAS_VENV).each([
  ['a plain home', 'home'],
  ['a home with a space', 'my home'],
  ['a home too long for a shebang', 'h'.repeat(200)],
])("a copied virtualenv is the run's own, in %s", async (_name, home) => {
  const repo = makeRepo({ ...FILES, '.worktreeinclude': '.venv/\n' });
  execFileSync('sh', ['-ec', MAKE_VENV], { cwd: repo.path });

  await using worktree = await new WorktreeProvider({ home: join(freshPath(), home) }).create({ repo: repo.path });

  expectOwnVenv(worktree, repo.path);
});

test.skipIf(!HAS_VENV)("a cached virtualenv is the run's own, in a home with a space", async () => {
  const repo = makeRepo(FILES).path;
  const config = { install: { run: MAKE_VENV, inputs: [] } };
  const provider = new WorktreeProvider({ home: join(freshPath(), 'my home'), config });
  await using first = await provider.create({ repo, branch: 'a' });
  await using second = await provider.create({ repo, branch: 'a-longer-name' });

  expect(second.installed).toBe('cached');
  expectOwnVenv(second, first.path);
});

test('copied text names the worktree where that has the same thing, and a warning names the rest', async () => {
  const repo = makeRepo(FILES);
  const top = repo.path;
  repo.write({
    'env.local': `A=${top}/src\nB=file://${top}/src\nC=${top}2/src\nD=/mnt${top}\n`,
    'key.local': `KEY=${top}/left.local\n`,
    'left.local': 'not copied\n',
    'binary.local': `\0${top}/src`,
  });
  const config = { copyFiles: ['env.local', 'key.local', 'binary.local'] };

  await using worktree = await new WorktreeProvider({ home: join(freshPath(), 'a b'), config }).create({ repo: top });

  const { path } = worktree;
  const tree = inside(worktree);
  expect(tree.read('env.local')).toBe(`A=${path}/src\nB=file://${encodeURI(path)}/src\nC=${top}2/src\nD=/mnt${top}\n`);
  expect(['key.local', 'binary.local'].map((name) => tree.read(name))).toEqual([
    `KEY=${top}/left.local\n`,
    `\0${top}/src`,
  ]);
  expect(worktree.warnings).toEqual([expect.stringMatching(/still name your checkout.*: binary\.local, key\.local\./)]);
  expect((await worktree.finalize()).trash).toBeNull();
});

test('a copied script finds its interpreter in a worktree whose path has a space', async () => {
  const repo = makeRepo(FILES);
  writeScript(repo.file('tools.local/interpreter'), 'echo "$0"');
  writeScript(repo.file('tools.local/tool'), '');
  repo.write({ 'tools.local/tool': `#!${repo.file('tools.local/interpreter')}\n` });
  const provider = new WorktreeProvider({ home: join(freshPath(), 'a b'), config: { copyFiles: ['tools.local'] } });

  await using worktree = await provider.create({ repo: repo.path });

  const tools = join(worktree.path, 'tools.local');
  expect(execFileSync(join(tools, 'tool'), { encoding: 'utf8' })).toBe(`${tools}/interpreter\n`);
});
