import { once } from 'node:events';
import { cpSync, existsSync, readdirSync, readFileSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { WorktreeProvider } from 'coppice';
import { expect, test } from 'vitest';
import {
  abandonRun,
  coppice,
  failureOf,
  findLitter,
  freshPath,
  inside,
  makeRepo,
  readFiles,
  sandbox,
  startRun,
} from '../../fixtures/index.ts';
import { COPPICE } from '../../fixtures/runtime.ts';

const sh = async (run, script) => (await run.exec('sh', ['-ec', script])).stdout;
const home = () => inside({ path: sandbox().home });

test.each(['finalize', 'discard'])('the state folder and TMPDIR go at %s, and the task folder stays', async (end) => {
  const repo = makeRepo();
  const run = await startRun(repo);
  const { COPPICE_STATE_DIR, TMPDIR, COPPICE_TASK_DIR } = run.env;
  for (const folder of [COPPICE_STATE_DIR, TMPDIR, COPPICE_TASK_DIR]) {
    expect([readdirSync(folder), statSync(folder).mode & 0o777]).toEqual([[], 0o700]);
  }
  await sh(run, 'for d in "$COPPICE_STATE_DIR" "$TMPDIR" "$COPPICE_TASK_DIR"; do mkdir "$d/x"; : > "$d/x/y"; done');
  await sh(run, 'chmod 500 "$COPPICE_STATE_DIR/x"');
  expect(run.tree.status()).toEqual([]);

  expect((await run[end]()).warnings).toEqual([]);
  expect([COPPICE_STATE_DIR, TMPDIR, `${COPPICE_TASK_DIR}/x/y`].map(existsSync)).toEqual([false, false, true]);
  expect(findLitter(repo)).toEqual([]);
});

test('a run that adopts a worktree finds its state, and another process can remove it', async () => {
  const repo = makeRepo();
  await abandonRun(repo, 'work', 'echo kept > "$COPPICE_STATE_DIR/note"');
  const run = await startRun(repo);
  expect(await sh(run, 'cat "$COPPICE_STATE_DIR/note"')).toBe('kept\n');
  await run.release();
  await new WorktreeProvider({ home: freshPath('home') }).discard('work', { repo: repo.path });
  expect([run.env.COPPICE_STATE_DIR, run.env.TMPDIR].map(existsSync)).toEqual([false, false]);
});

test("a copy of a clone leaves the state of the original's runs alone", async () => {
  const repo = makeRepo();
  const run = await startRun(repo);
  await run.release();
  const copy = { path: freshPath('copy') };
  cpSync(repo.path, copy.path, { recursive: true });
  await (await startRun(copy)).discard();
  expect([run.env.COPPICE_STATE_DIR, run.env.TMPDIR].map(existsSync)).toEqual([true, true]);
});

test("TMPDIR leaves room for a socket's path, however deep the home and the caller's TMPDIR are", async () => {
  const repo = makeRepo();
  delete process.env.COPPICE_RUNTIME_DIR;
  process.env.COPPICE_HOME = freshPath('h'.repeat(120));
  process.env.TMPDIR = inside({ path: freshPath('t'.repeat(120)) }).write({ x: '' }).path;
  const run = await startRun(repo, { branch: 'b'.repeat(120) });
  const socket = join(run.env.TMPDIR, `${'s'.repeat(55)}.sock`);
  const server = createServer().listen(socket);
  await once(server, 'listening');
  const isWhole = statSync(socket).isSocket();
  server.close();
  await run.discard();
  expect(isWhole).toBe(true);
  expect(socket.length).toBeLessThan(104);
});

test('the task folder is keyed by clone and task, and by default by the branch', async () => {
  const repo = makeRepo();
  await coppice(repo, 'run', '--task', '../issue 7', '--', 'sh', '-c', 'echo hello > "$COPPICE_TASK_DIR/chat"');
  const folderOf = async (place, options) => {
    const run = await startRun(place, options);
    await run.finalize();
    return run.env.COPPICE_TASK_DIR;
  };
  const followUp = await folderOf(repo, { task: '../issue 7' });
  expect(readFileSync(join(followUp, 'chat'), 'utf8')).toBe('hello\n');
  expect(await folderOf(repo)).toBe(await folderOf(repo, { branch: 'other', task: 'work' }));
  expect(await folderOf(repo, { task: '../issue-7' })).not.toBe(followUp);
  expect(await folderOf(repo.clone(), { task: '../issue 7' })).not.toBe(followUp);
  expect((await failureOf(startRun(repo, { task: '' }))).code).toBe('INVALID_ARGUMENT');
});

test('prune takes empty task folders, one with content only when it is old, and none that is in use', async () => {
  const repo = makeRepo();
  const folders = {};
  for (const task of ['empty', 'old', 'edited', 'live']) {
    const run = await startRun(repo, { task });
    folders[task] = run.env.COPPICE_TASK_DIR;
    if (task !== 'empty') writeFileSync(join(folders[task], 'chat'), 'hello');
    if (task !== 'live') await run.finalize();
  }
  for (const path of [...Object.values(folders), `${folders.old}/chat`, `${folders.live}/chat`]) utimesSync(path, 1, 1);
  const leftBy = async (options) => {
    await new WorktreeProvider().prune({ repo: repo.path, ...options });
    return Object.keys(folders).filter((task) => existsSync(folders[task]));
  };
  expect(await leftBy({ olderThan: '7d', dryRun: true })).toEqual(['empty', 'old', 'edited', 'live']);
  expect(await leftBy({ merged: true })).toEqual(['old', 'edited', 'live']);
  expect(await leftBy({ olderThan: '7d' })).toEqual(['edited', 'live']);
});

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

test('a private home leaves the real one untouched, and shares only what is listed', async () => {
  const repo = makeRepo();
  home().write({ '.agent/token': 'secret\n', '.agent/history': '', '.tool/db': 'mine\n', 'xdg/gh/hosts': 'host\n' });
  process.env.XDG_CONFIG_HOME = home().file('xdg');
  const before = readFiles(sandbox().home);
  const script = `cat ~/.agent/token "$XDG_CONFIG_HOME/gh/hosts"; ls ~/.agent; test ! -e ~/.tool
    mkdir ~/.tool; echo junk > ~/.tool/db; git config --global junk.key 1
    for d in "$XDG_CONFIG_HOME" "$XDG_CACHE_HOME" "$XDG_DATA_HOME" "$XDG_STATE_HOME"; do : > "$d/junk"; done
    test "$HOME" = "$COPPICE_STATE_DIR/home"`;
  const shares = ['~/.agent/token', '.config/gh', '.config/gh/hosts', '.gone'].flatMap((path) => [
    '--share-home',
    path,
  ]);

  const ended = await coppice(repo, 'run', '--private-home', ...shares, '--', 'sh', '-ec', script);

  expect(ended).toMatchObject({ status: 0, stdout: 'secret\nhost\ntoken\n' });
  expect(ended.stderr).toMatch(/\.gone does not exist/);
  expect(readFiles(sandbox().home)).toEqual(before);
  expect(findLitter(repo)).toEqual([]);
});

test("git keeps the user's identity, includes, aliases and ignores in a private home", async () => {
  const repo = makeRepo();
  home().write({
    '.gitconfig': '[include]\npath = ~/identity\n[alias]\nsay = "!echo \\"a;b\\" #"\n[url "a.b\\"c"]\ninsteadOf = x\n',
    identity: '[user]\nname = "Zoë Included"\nemail = zoe@example.com\n',
    '.config/git/ignore': '*.swp\n',
  });
  const run = await startRun(repo, { privateHome: true });
  const said = await sh(
    run,
    `: > a.swp; : > b; git add -A; git commit -qm b; git say; git config 'url.a.b"c.insteadOf'`,
  );
  expect(said).toBe('a;b\nx\n');
  expect(repo.git('log', '-1', '--format=%an %ce', '--name-only', 'work')).toBe('Zoë Included zoe@example.com\n\nb');
});

test('a later run in a private home keeps its files, and shares only what it lists itself', async () => {
  const repo = makeRepo();
  home().write({ '.agent/token': 'secret\n' });
  const first = await startRun(repo, { privateHome: true, shareHome: ['.agent'] });
  await sh(first, 'echo note > ~/note');
  await first.release();
  const second = await startRun(repo, { privateHome: true });
  expect(await sh(second, 'cat ~/note; test ! -e ~/.agent')).toBe('note\n');
  expect(home().read('.agent/token')).toBe('secret\n');
});

test.each(['~', '..', '/etc'])('%s cannot be shared with a private home', async (path) => {
  const repo = makeRepo();
  expect((await failureOf(startRun(repo, { privateHome: true, shareHome: [path] }))).code).toBe('INVALID_CONFIG');
  expect(findLitter(repo)).toEqual([]);
});

test('a worktree that is created from a private home outlives that home', async () => {
  const repo = makeRepo();
  delete process.env.COPPICE_HOME;
  const outer = await startRun(repo, { privateHome: true });
  const inner = (await sh(outer, `${COPPICE} create --branch inner`)).trim();
  await outer.finalize();
  expect(existsSync(join(inner, 'a.txt'))).toBe(true);
});
