// Settings and surroundings as people really have them.
import { mkdirSync } from 'node:fs';
import { join, relative } from 'node:path';
import { expect, test } from 'vitest';
import { coppice, failureOf, freshPath, makeRepo, startRun, writeScript } from '../../fixtures/index.ts';

test('work that a teardown destroys is saved, and no copy stays of work that it leaves alone', async () => {
  const repo = makeRepo({ 'a.txt': 'old\n', '.coppice.yaml': 'teardown: [git clean -fdx, git reset --hard]\n' });
  const run = await startRun(repo);
  run.tree.write({ 'a.txt': 'edited\n', 'new.txt': 'new\n' });
  await run.writeSidecar('token.txt', 'secret');
  const warning = (await run.finalize()).warnings.find((text) => text.startsWith('Teardown'));
  expect(warning).toMatch(/changed or deleted a\.txt, new\.txt/);
  const [ref] = /refs\/coppice\/[^`]+/.exec(warning);
  expect(repo.changed('main', ref)).toEqual(['a.txt', 'new.txt']);

  repo.write({ '.coppice.yaml': 'teardown: touch down.log\n' });
  const next = await startRun(repo, { branch: 'next' });
  next.tree.write({ 'new.txt': '' });
  await next.finalize();
  expect(repo.lines('for-each-ref', '--format=%(refname)', 'refs/coppice/saved')).toEqual([ref]);
});

test("PWD never leads a program that is no shell back to the user's checkout", async () => {
  const repo = makeRepo({ 'sub/file': '', '.coppice.yaml': 'setup: [[printenv, PWD]]\nenv: { BIN: $PWD/bin }\n' });
  process.env.PWD = repo.path;
  const output = [];
  const onProgress = ({ step, message }) => step === 'output' && output.push(message);
  const run = await startRun({ path: join(repo.path, 'sub') }, { onProgress });
  expect(output).toEqual([run.path]);
  expect(run.env).toMatchObject({ PWD: join(run.path, 'sub'), BIN: join(run.path, 'bin') });
  expect(run.toJSON().env.PWD).toBe(run.cwd);
  expect((await run.exec('printenv', ['PWD'], { cwd: '..' })).stdout).toBe(`${run.path}\n`);
});

test('a relative home or runtime folder means the same folder inside the run', async () => {
  const [repo, home, runtime] = [makeRepo(), freshPath('home'), freshPath('runtime')];
  process.env.COPPICE_HOME = relative(repo.path, home);
  process.env.COPPICE_RUNTIME_DIR = relative(repo.path, runtime);
  const { stdout } = await coppice(repo, 'run', '--', 'printenv', 'COPPICE_HOME', 'COPPICE_RUNTIME_DIR');
  expect(stdout).toBe(`${home}\n${runtime}\n`);
});

test('a fallback may name another variable', async () => {
  const env = { A: `\${UNSET:-\${COPPICE_BRANCH}/$$x}`, B: `\${COPPICE_BRANCH:-\${UNSET}}`, C: `\${UNSET:-5$}` };
  expect((await startRun(makeRepo(), { env })).env).toMatchObject({ A: 'work/$x', B: 'work', C: '5$' });
});

test('tracked files that a hook and a setup changed are named once', async () => {
  const repo = makeRepo({ a: '', b: '', '.coppice.yaml': 'setup: echo x > b\n' });
  mkdirSync(join(repo.path, '.git/hooks'), { recursive: true });
  writeScript(join(repo.path, '.git/hooks/post-checkout'), 'echo x > a');
  expect((await startRun(repo)).warnings).toEqual([expect.stringMatching(/^Tracked files .*: a, b\.$/)]);
});

test('a release after another ending repeats its report', async () => {
  const run = await startRun(makeRepo(), { deny: ['agent-cli'] });
  await run.exec('agent-cli', ['login'], { reject: false });
  await run.discard();
  expect((await run.release()).blockedCalls).toEqual([{ program: 'agent-cli', args: ['login'] }]);
});

test.each([
  ['portCount: "20"', /:1: "portCount" .* without quotes/],
  ['setup:\n  - npm ci\n  - echo step: two', /:3: "setup\[1\]" .*quote one that holds ": "/],
  ['setup:\n  - [sleep, 1]', /:2: "setup\[0\]\[1\]" .*quote a number/],
  ['deny: [gh]\n---\nports: [PORT]', /:2: a second document/],
])('the slip in %j is pointed out', async (text, message) => {
  expect((await failureOf(startRun(makeRepo().write({ '.coppice.yaml': text })))).message).toMatch(message);
});

test.each([
  [{ privatehome: true }, 'Did you mean "privateHome"?'],
  [{ setup: 'npm ci' }, "Put it in the provider's config."],
  [{ deny: ['gh,open'] }, 'Give each program by itself'],
  [{ shareHome: ['~/.tool'] }, 'without --private-home'],
])('the options %j, which do not isolate as they seem to, get a warning', async (options, warning) => {
  expect((await startRun(makeRepo(), options)).warnings).toEqual([expect.stringContaining(warning)]);
});

test('a run that goes on without the guards or the private home of the last is told so', async () => {
  const repo = makeRepo();
  await (await startRun(repo, { privateHome: true, deny: ['gh', 'open'] })).release();

  expect((await startRun(repo, { allow: ['open'] })).warnings).toEqual([
    expect.stringContaining('private home'),
    expect.stringContaining('guarded gh, and'),
  ]);
});

test('settings in .coppice.yml are refused, and not passed over', async () => {
  expect(await failureOf(startRun(makeRepo({ '.coppice.yml': 'deny: [gh]\n' })))).toMatchObject({
    code: 'INVALID_CONFIG',
    hint: 'Rename it to .coppice.yaml.',
  });
});

test("a port that the run asks for replaces the file's fixed one", async () => {
  const { env } = await startRun(makeRepo({ '.coppice.yaml': 'env: { PORT: 3000 }\n' }), { ports: ['PORT'] });

  expect(env.PORT).toBe(env.COPPICE_PORT_BASE);
});
