import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { freshPath, hostEnvironment, inside, makeRepo, PROJECT, start } from '../fixtures/index.ts';

const CONSUMER = `
import { CoppiceError, type Outcome, WorktreeProvider } from 'coppice';

export async function work(repo: string): Promise<string | null> {
  await using worktree = await new WorktreeProvider().create({ repo, branch: 'from-library' });
  await worktree.exec('touch', ['new.txt']);
  const outcome: Outcome = await worktree.finalize();
  // @ts-expect-error: fails to fail if the types are missing, and so are \`any\`
  outcome.noSuchField;
  return outcome.branch;
}
export const hintOf = (error: unknown) => (error instanceof CoppiceError ? error.hint : '');
`;

/** npm needs the user's own settings and cache to reach a registry. */
function npm(cwd, ...args) {
  const env = Object.fromEntries(
    Object.entries(hostEnvironment()).filter(
      ([name]) => !/^(npm_(package|lifecycle|config_local)|GIT_(DIR|INDEX))/.test(name),
    ),
  );
  return execFileSync('npm', [...args, '--prefer-offline', '--no-audit'], {
    cwd,
    env,
    encoding: 'utf8',
    stdio: 'pipe',
  });
}

/** The project's files as they are now, unbuilt, in a repository of their own. */
function copyProject() {
  const copy = makeRepo(null);
  const skipped = /^(node_modules|dist|\.git|\.turbo)$/;
  cpSync(PROJECT, copy.path, { recursive: true, filter: (path) => !skipped.test(path.split('/').at(-1)) });
  copy.commit();
  return copy;
}

async function expectInstallable(specifier) {
  const consumer = inside({ path: freshPath('consumer') });
  mkdirSync(consumer.path);
  consumer.write({ 'package.json': '{"type":"module"}', '.npmrc': 'allow-git=root\n', 'work.ts': CONSUMER });
  npm(consumer.path, 'install', specifier);
  const repo = makeRepo();

  const command = await start(
    consumer.file('node_modules/.bin/coppice'),
    ['run', '-b', 'from-command', '--', 'touch', 'new.txt'],
    { cwd: repo.path },
  ).done;
  // With neither Node's types nor skipLibCheck, the declarations must stand by themselves.
  const compiler = await start(
    join(PROJECT, 'node_modules/.bin/tsc'),
    ['--strict', '--target', 'es2022', '--module', 'nodenext', 'work.ts'],
    { cwd: consumer.path },
  ).done;
  const library = await start(
    process.execPath,
    ['-e', "import('./work.js').then(({ work }) => work(process.argv[1]))", repo.path],
    { cwd: consumer.path },
  ).done;

  expect([command, compiler, library]).toMatchObject([
    { status: 0 },
    { status: 0, stdout: '' },
    { status: 0, stderr: '' },
  ]);
  expect(repo.branches()).toEqual(['from-command', 'from-library', 'main']);
  expect(readFileSync(consumer.file('node_modules/coppice/dist/THIRD-PARTY-NOTICES.txt'), 'utf8')).toContain(
    '== execa',
  );
  expect(existsSync(consumer.file('node_modules/coppice/packages'))).toBe(false);
}

test('the command and the library, with its types, work from a tarball', async () => {
  const { path } = copyProject();

  await expectInstallable(join(path, npm(path, 'pack', '--silent').trim()));
});

test('the command and the library, with its types, work from a git URL', async () => {
  await expectInstallable(`git+file://${copyProject().path}`);
});
