import { readdirSync } from 'node:fs';
import { join, relative } from 'node:path';
import { expect, test } from 'vitest';
import { coppice, failureOf, findLitter, freshPath, makeRepo, startRun } from '../../../../fixtures/index.ts';

test('variables are made from templates, and text in a branch name stays text', async () => {
  const repo = makeRepo({
    '.coppice.yaml': `ports: [DB_PORT]
env:
  TOOL_HOME: \${COPPICE_STATE_DIR}/tool
  CHATS: $COPPICE_TASK_DIR/chats
  COMPOSE_PROJECT_NAME: app-\${COPPICE_BRANCH_SLUG}
  LABEL: $COPPICE_RUN_ID $COPPICE_BRANCH
  URL: postgres://localhost:\${DB_PORT}/\${DB_NAME:-app}
  CONFIG: $TOOL_HOME/config
  PRICE: $$HOME costs $5
  PYTHON: 3.10
  CI: true
`,
  });
  const { env, runId } = await startRun(repo, { branch: 'Fix/$HOME', env: { CI: '$CI!' } });
  expect(env).toMatchObject({
    TOOL_HOME: `${env.COPPICE_STATE_DIR}/tool`,
    CHATS: `${env.COPPICE_TASK_DIR}/chats`,
    COMPOSE_PROJECT_NAME: expect.stringMatching(/^app-fix-home-[0-9a-f]+$/),
    LABEL: `${runId} Fix/$HOME`,
    URL: `postgres://localhost:${env.DB_PORT}/app`,
    CONFIG: `${env.COPPICE_STATE_DIR}/tool/config`,
    PRICE: '$HOME costs $5',
    PYTHON: '3.10',
    CI: 'true!',
  });
});

test.each([
  ['$COPPICE_STATEDIR/x', /uses COPPICE_STATEDIR, which is not set\. Did you mean "COPPICE_STATE_DIR"/],
  ['$constructor', /uses constructor/],
  ['${oops', /not followed by a variable's name/],
])('the template %s is refused, and leaves nothing', async (template, message) => {
  const repo = makeRepo();
  const error = await failureOf(startRun(repo, { env: { TOOL: template } }));
  expect(error).toMatchObject({ code: 'INVALID_CONFIG', message: expect.stringMatching(message) });
  expect(findLitter(repo)).toEqual([]);
  expect(readdirSync(join(process.env.COPPICE_RUNTIME_DIR, 'ports'))).toEqual([]);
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
