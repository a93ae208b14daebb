import {
  chmodSync,
  cpSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  statSync,
  symlinkSync,
} from 'node:fs';
import { join } from 'node:path';
import { install, uninstall } from 'coppice/claude';
import { expect, test } from 'vitest';
import { fireHook } from '../../../../fixtures/claude.ts';
import {
  BUN,
  coppice,
  coppiceJson,
  freshPath,
  inside,
  makeRepo,
  PROJECT,
  start,
  testHome,
} from '../../../../fixtures/index.ts';
import { coppiceAsOrdinaryUser, HAS_ORDINARY_USER } from '../../../../fixtures/ordinary-user.ts';

const LOCAL = '.claude/settings.local.json';
const hook = (command: string) => [{ hooks: [{ type: 'command', command }] }];
const OWN = { model: 'ü', hooks: { SessionStart: hook('echo hello') }, permissions: { allow: ['Bash(ls)'] } };
const PRETTY = `${JSON.stringify(OWN, null, 2)}\n`;
const RIVAL = JSON.stringify({ hooks: { WorktreeCreate: hook('./make-worktree.sh') } });
const home = () => inside({ path: testHome().home });

test('install is harmless twice and hidden from git, and uninstall leaves no trace', async () => {
  const repo = makeRepo();
  const result = { path: repo.file(LOCAL), scope: 'project', warnings: [] };

  expect((await coppiceJson(repo, 'claude', 'install')).json).toEqual({ ...result, changed: true });
  const written = repo.read(LOCAL);
  expect((await coppice(repo, 'claude', 'install')).stderr).toContain('already');
  expect([repo.read(LOCAL), repo.status()]).toEqual([written, []]);

  expect((await coppiceJson(repo, 'claude', 'uninstall')).json).toEqual({ ...result, changed: true });
  expect(await uninstall({ repo: repo.path })).toEqual({ ...result, changed: false });
  expect(readdirSync(repo.path).sort()).toEqual(['.git', 'a.txt', 'src']);
});

test.each([
  ['two spaces', PRETTY],
  ['a BOM and CRLF', `\ufeff${PRETTY.replaceAll('\n', '\r\n')}`],
  ['tabs and no last line end', JSON.stringify(OWN, null, '\t')],
  ['one line', JSON.stringify(OWN)],
  ['spellings of its own', '{\n    "big": 12345678901234567890, "a": ["\\u00fc",  1.0]\n}\n\n'],
  ['a repeated name', '{"hooks": {"Stop": []}, "hooks": {"Stop": [{"hooks": []}]}}'],
])('a file with %s keeps all that it had, and is the same after uninstall', async (_name, text) => {
  const repo = makeRepo().write({ [LOCAL]: text });
  const parse = (json: string) => JSON.parse(json.replace('\ufeff', ''));

  await install({ repo: repo.path });

  const { hooks, ...rest } = parse(repo.read(LOCAL));
  const { hooks: earlier = {}, ...others } = parse(text);
  expect([rest, hooks.WorktreeCreate.length]).toEqual([others, 1]);
  for (const [event, groups] of Object.entries(earlier)) expect(hooks[event][0]).toEqual(groups[0]);
  if (text.includes('\r')) expect(repo.read(LOCAL)).not.toMatch(/[^\r]\n/);
  if (text.includes('\t')) expect(repo.read(LOCAL)).toBe(JSON.stringify(parse(repo.read(LOCAL)), null, '\t'));
  await uninstall({ repo: repo.path });
  expect(repo.read(LOCAL)).toBe(text);
});

test('what the user added after install stays, even in a group of the hooks', async () => {
  const repo = makeRepo().write({ [LOCAL]: ' \n' });
  await install({ repo: repo.path });
  const edited = JSON.parse(repo.read(LOCAL));
  edited.hooks.SessionEnd[0].hooks.push(hook('bye')[0].hooks[0]);
  repo.write({ [LOCAL]: JSON.stringify({ ...edited, model: 'x' }) });

  expect((await install({ repo: repo.path })).changed).toBe(false);
  await uninstall({ repo: repo.path });

  expect(JSON.parse(repo.read(LOCAL))).toEqual({ hooks: { SessionEnd: hook('bye') }, model: 'x' });
});

test.each([
  ['line 2 has a comment', '{\n  // mine\n}'],
  ['line 2 has a trailing comma', '{\n  "a": 1,\n}'],
  ['comma expected on line 3', '{\n  "a": 1\n  "b": 2\n}'],
  ['is not UTF-8', Buffer.from(`\ufeff${PRETTY}`, 'utf16le')],
  ['its content must be an object', '[]'],
  ['"hooks.SessionEnd" must be a list', '{"hooks": {"SessionEnd": {}}}'],
  ['another WorktreeCreate hook (./make-worktree.sh)', RIVAL],
  ['another WorktreeRemove hook', RIVAL.replace('Create', 'Remove')],
])('a file is refused and left alone: %s', async (cause, content) => {
  const repo = makeRepo().write({ [LOCAL]: content });

  await expect(install({ repo: repo.path })).rejects.toMatchObject({
    code: 'INVALID_CONFIG',
    message: expect.stringContaining(cause),
    path: repo.file(LOCAL),
  });
  expect(readFileSync(repo.file(LOCAL))).toEqual(Buffer.from(content));
  expect(readdirSync(repo.file('.claude'))).toEqual(['settings.local.json']);
});

test('a file in the place of the settings folder is named', async () => {
  const repo = makeRepo().write({ '.claude': '' });

  await expect(install({ repo: repo.path })).rejects.toMatchObject({
    code: 'INVALID_CONFIG',
    path: repo.file('.claude'),
  });
});

test("a rival hook is refused in the project's shared settings and in the user's", async () => {
  const shared = makeRepo({ '.claude/settings.json': RIVAL });
  for (const user of [false, true])
    await expect(install({ repo: shared.path, user })).rejects.toMatchObject({
      path: shared.file('.claude/settings.json'),
    });

  home().write({ '.claude/settings.json': RIVAL });
  await expect(install({ repo: makeRepo().path })).rejects.toMatchObject({
    path: home().file('.claude/settings.json'),
  });
});

test("a plugin's rival hook is refused, unless the project has disabled the plugin", async () => {
  const enabled = (on: boolean) => JSON.stringify({ enabledPlugins: { 'trees@shop': on } });
  home().write({
    '.claude/settings.json': enabled(true),
    '.claude/plugins/installed_plugins.json': JSON.stringify({
      plugins: { 'trees@shop': [{ installPath: home().file('trees') }] },
    }),
    'trees/hooks/hooks.json': RIVAL,
  });
  const [repo, linked] = [makeRepo({ '.claude/settings.json': enabled(true) }), freshPath()];
  repo.git('worktree', 'add', '-q', linked);

  await expect(install({ repo: repo.path })).rejects.toMatchObject({ path: home().file('trees/hooks/hooks.json') });
  repo.write({ [LOCAL]: enabled(false) });
  expect((await install({ repo: linked })).changed).toBe(true);
});

test.each([
  ['.claude-plugin/plugin.json', JSON.parse(RIVAL).hooks],
  ['more.json', './more.json'],
  ['more.json', [{ Stop: hook('true') }, './more.json']],
])("a rival that a plugin's manifest declares is refused, in %s", async (file, hooks) => {
  home().write({
    '.claude/settings.json': JSON.stringify({ enabledPlugins: { trees: true } }),
    '.claude/plugins/installed_plugins.json': JSON.stringify({
      plugins: { trees: [{ installPath: home().file('trees') }] },
    }),
    'trees/.claude-plugin/plugin.json': JSON.stringify({ name: 'trees', hooks }),
    'trees/more.json': RIVAL,
  });

  await expect(install({ repo: makeRepo().path })).rejects.toMatchObject({ path: home().file(`trees/${file}`) });
});

test('install warns of what would keep the hooks from working or put them in a commit', async () => {
  const warningsFor = async (files) => (await install({ repo: makeRepo(files).path })).warnings;

  expect(await warningsFor({ [LOCAL]: '{}' })).toEqual([expect.stringContaining('Git tracks')]);
  expect(await warningsFor({ '.claude/.gitignore': 'x\n' })).toEqual([expect.stringContaining('does not ignore')]);
  expect(await warningsFor({ '.claude/settings.json': '{"disableAllHooks": true}' })).toEqual([
    expect.stringContaining('disableAllHooks'),
  ]);
  expect(await warningsFor({ '.claude/settings.json': '{' })).toEqual([expect.stringContaining('is not JSON')]);
});

test('from a subfolder of a linked worktree the hooks go to the main checkout', async () => {
  const [repo, linked] = [makeRepo(), freshPath()];
  repo.git('worktree', 'add', '-q', linked);

  expect((await install({ repo: join(linked, 'src') })).path).toBe(repo.file(LOCAL));
});

test('--user follows CLAUDE_CONFIG_DIR and a link, keeps the mode, and needs no repository', async () => {
  const real = home().write({ 'dotfiles/claude.json': PRETTY }).file('dotfiles/claude.json');
  process.env.CLAUDE_CONFIG_DIR = freshPath();
  const path = join(process.env.CLAUDE_CONFIG_DIR, 'settings.json');
  mkdirSync(process.env.CLAUDE_CONFIG_DIR);
  symlinkSync(real, path);
  chmodSync(real, 0o660);

  expect((await coppiceJson(home(), 'claude', 'install')).json.error.code).toBe('NOT_A_REPOSITORY');
  expect((await coppiceJson(home(), 'claude', 'install', '--user')).json).toMatchObject({ path, scope: 'user' });
  expect([lstatSync(path).isSymbolicLink(), statSync(real).mode & 0o777]).toEqual([true, 0o660]);
  expect(readFileSync(real, 'utf8')).toContain('WorktreeCreate');

  const repo = makeRepo().path;
  await install({ repo });
  expect(await uninstall({ repo })).toMatchObject({ scope: 'project', warnings: [expect.stringContaining('--user')] });
  expect(await uninstall({ repo })).toMatchObject({ scope: 'user', changed: true });
  expect(readFileSync(real, 'utf8')).toBe(PRETTY);
});

test('hooks from an odd path work under Bun, say so when it has moved, and are repaired by install', async () => {
  const repo = makeRepo({
    'bunfig.toml': 'preload = ["./preload.js"]\n',
    'preload.js': 'console.log("preloaded")',
    '.env': 'COPPICE_SANDBOXED=1\n',
  });
  const copy = freshPath(`it's a "$copy"`);
  cpSync(join(PROJECT, 'dist'), join(copy, 'dist'), { recursive: true, filter: (path) => !path.endsWith('types') });
  await start(BUN, [join(copy, 'dist/bin.cjs'), 'claude', 'install', '--cwd', repo.path], { cwd: copy }).done;
  const create = () => fireHook(repo, { hook_event_name: 'WorktreeCreate', name: 'x' });

  const { stdout } = await create();
  expect(stdout).toBe(`${repo.worktrees()[0]}\n`);

  renameSync(copy, `${copy}-moved`);
  expect(await create()).toMatchObject({
    status: 1,
    stdout: '',
    stderr: expect.stringContaining('run coppice claude install again'),
  });

  expect((await install({ repo: repo.path })).changed).toBe(true);
  expect(JSON.parse(repo.read(LOCAL)).hooks.WorktreeCreate).toHaveLength(1);
  expect(await create()).toMatchObject({ status: 0, stdout });
  expect(existsSync(stdout.trimEnd())).toBe(true);
});

test.skipIf(!HAS_ORDINARY_USER)('a read-only file is not replaced', async () => {
  const repo = makeRepo().write({ [LOCAL]: PRETTY });
  chmodSync(repo.file(LOCAL), 0o444);

  expect((await coppiceAsOrdinaryUser(repo, 'claude', 'install')).json.error.code).toBe('NOT_WRITABLE');
  expect([repo.read(LOCAL), readdirSync(repo.file('.claude'))]).toEqual([PRETTY, ['settings.local.json']]);
});
