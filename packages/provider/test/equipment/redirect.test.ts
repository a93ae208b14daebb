import { execFileSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { findProgram, freshPath, makeRepo, startRun, writeScript } from '../../../../fixtures/index.ts';

test('variables that lead into the source lead to the same places in the worktree', async () => {
  const repo = makeRepo();
  const link = freshPath('link');
  symlinkSync(repo.path, link);
  Object.assign(process.env, {
    ROOT: repo.path,
    PYTHONPATH: `/usr/lib:${repo.path}/src:${repo.path}-other:${repo.path}/nowhere`,
    LINKED: `${link}/a.txt`,
    FLAGS: `-I${repo.path}/src --config=${repo.path}/a.txt /mnt${repo.path}`,
    URL: `sqlite://${repo.path}/a.txt`,
    HOOKS: `${repo.path}/.git/hooks`,
  });
  const { env, path, warnings } = await startRun(repo, { env: { BELOW: '$ROOT/x', REAL: repo.path } });
  expect(env).toMatchObject({
    ROOT: path,
    PYTHONPATH: `/usr/lib:${path}/src:${repo.path}-other:${repo.path}/nowhere`,
    LINKED: `${path}/a.txt`,
    FLAGS: `-I${path}/src --config=${path}/a.txt /mnt${repo.path}`,
    URL: `sqlite://${path}/a.txt`,
    HOOKS: `${repo.path}/.git/hooks`,
    BELOW: `${path}/x`,
    REAL: repo.path,
  });
  expect(warnings).toEqual([]);
});

test("one that passes the checkout's top on purpose still leads there, and is named", async () => {
  const repo = makeRepo();
  Object.assign(process.env, { SRC: repo.path, INIT_CWD: repo.path, PYTHONPATH: repo.path });
  const { env, path, warnings } = await startRun(repo);
  expect(env).toMatchObject({ SRC: repo.path, INIT_CWD: path, PYTHONPATH: path });
  expect(warnings).toEqual([expect.stringContaining('your files: SRC (.). ')]);
});

test('one whose place the worktree lacks is named, unless a setting replaces it', async () => {
  const repo = makeRepo({ '.gitignore': 'tools/\n' });
  writeScript(repo.file('tools/lint'), 'true');
  Object.assign(process.env, {
    PATH: `${repo.file('tools')}:${process.env.PATH}`,
    LOG: repo.file('out.log'),
    DB: repo.file('db'),
  });
  const { env, warnings } = await startRun(repo, { env: { DB: 'memory' } });
  expect(env.PATH).toBe(process.env.PATH);
  expect(warnings).toEqual([expect.stringMatching(/your files: PATH \(tools\), LOG \(out\.log\)\. /)]);
});

test.skipIf(!findProgram('python3'))(
  "with the checkout's virtualenv active, setup, the run and teardown use their own",
  async () => {
    const install =
      'python3 -m venv --without-pip .venv; echo "$PWD/src" > "$(echo "$VIRTUAL_ENV"/lib/*/site-packages)/app.pth"';
    const use = 'python3 -Bc "import app"';
    const settings = { setup: install, teardown: `${use} > "$COPPICE_TASK_DIR/said"` };
    const repo = makeRepo({
      '.gitignore': '.venv/\n',
      'src/app.py': 'print("source")\n',
      '.coppice.yaml': JSON.stringify(settings),
    });
    Object.assign(process.env, {
      VIRTUAL_ENV: repo.file('.venv'),
      PATH: `${repo.file('.venv/bin')}:${process.env.PATH}`,
    });
    const inSource = (script: string) => execFileSync('sh', ['-ec', script], { cwd: repo.path, encoding: 'utf8' });
    inSource(install);

    const run = await startRun(repo);
    run.tree.write({ 'src/app.py': 'print("run")\n' });
    expect([run.warnings, (await run.exec('sh', ['-c', use])).stdout, inSource(use)]).toEqual([
      [],
      'run\n',
      'source\n',
    ]);
    await run.finalize();
    expect(inSource(`cat '${run.env.COPPICE_TASK_DIR}/said'`)).toBe('run\n');
  },
);
