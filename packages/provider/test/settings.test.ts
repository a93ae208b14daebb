import { mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { WorktreeProvider } from 'coppice';
import { expect, test } from 'vitest';
import {
  failureOf,
  findLitter,
  inside,
  makeRepo,
  PROJECT,
  startRun,
  testHome,
  until,
} from '../../../fixtures/index.ts';

const CLEAN = '# für alle\nenv:\n  WORD: süß\n  LINES: |\n    one\n    two\n';
const utf16 = (text) => Buffer.from(text, 'utf16le');
const latin1 = (text) => Buffer.from(text, 'latin1');
const joined = (...parts) => Buffer.concat(parts.map((part) => Buffer.from(part)));
const refusalOf = (content, name = '.coppice.yaml') => failureOf(startRun(makeRepo().write({ [name]: content })));
const FILES = { '.gitignore': 'cache\n', 'old/sub/a.txt': 'a\n', 'new/sub/b.txt': 'b\n' };
const create = (repo, options = {}) => new WorktreeProvider().create({ repo: repo.path, ...options });

/** Ends a run after `use`, and returns the spares once they are scrubbed. */
async function afterRun(repo, use, options = {}) {
  const worktree = await create(repo, options);
  await use(inside(worktree), worktree);
  await worktree.finalize();
  const list = () => new WorktreeProvider().listSpares({ repo: repo.path });
  await until(async () => (await list()).every(({ ready }) => ready));
  return list();
}

test.each([
  ['a byte order mark', `\ufeff${CLEAN}`],
  ['CRLF', CLEAN.replaceAll('\n', '\r\n')],
  ['CR', CLEAN.replaceAll('\n', '\r')],
  ['UTF-16 from PowerShell', utf16(`\ufeff${CLEAN.replaceAll('\n', '\r\n')}`)],
  ['UTF-16, big-endian', utf16(`\ufeff${CLEAN}`).swap16()],
  ['UTF-16 with no mark', utf16(CLEAN)],
  ['Latin-1', latin1(CLEAN)],
  ['Latin-1 after a UTF-8 mark', joined('\ufeff', latin1(CLEAN))],
  ['a Latin-1 comment', joined(latin1('# café\n'), CLEAN)],
  ['a Latin-1 comment after a value', joined('env:\n  WORD: süß', latin1(' # café'), CLEAN.split('süß')[1])],
  ['keys whose entries are commented out', `---\ndeny:\n  # - gh\nreplay:\n  exclude:\n${CLEAN}`],
])('a file with %s reads like a clean one', async (_name, content) => {
  const { env } = await startRun(makeRepo().write({ '.coppice.yaml': content }), { replay: false });
  expect([env.WORD, env.LINES]).toEqual(['süß', 'one\ntwo\n']);
});

test('each value keeps its own encoding, and one that mixes two is refused with its line', async () => {
  const content = joined('env:\n  A: 日本#語\n', latin1('  B: »groß« \x80\x93\n'));
  const { env } = await startRun(makeRepo({ '.coppice.yaml': content }));
  expect([env.A, env.B]).toEqual(['日本#語', '»groß« €“']);
  expect((await refusalOf(joined('env:\r\n  A: süß', latin1(' café\n')))).message).toMatch(/yaml:2: this line mixes/);
});

test("a Latin-1 comment changes no value in the home's config, Archon's or .worktreeinclude", async () => {
  const mixed = (text) => joined(latin1('# café\n'), text);
  inside({ path: testHome().coppiceHome }).write({ 'config.yaml': mixed('env: { WORD: süß }\n') });
  const repo = makeRepo({
    '.gitignore': '*.local\n',
    '.worktreeinclude': mixed('ä.local\n'),
    '.archon/config.yaml': mixed('worktree: { copyFiles: [ö.local] }\n'),
  }).write({ 'ä.local': '', 'ö.local': '' });
  const { env, tree } = await startRun(repo);
  expect([env.WORD, ...tree.lines('ls-files', '-z', '--others')]).toEqual(['süß', 'ä.local', 'ö.local']);
});

test('files that are masked with /dev/null set nothing', async () => {
  const repo = makeRepo({ '.gitignore': '.coppice.yaml\n.worktreeinclude\n' });
  for (const name of ['.coppice.yaml', '.worktreeinclude']) symlinkSync('/dev/null', repo.file(name));
  expect((await startRun(repo)).warnings).toEqual([]);
});

test.each(['', '\ufeff', '\n# nothing yet\r\n', '---\n'])('the file %j sets nothing', async (content) => {
  expect((await startRun(makeRepo({ '.coppice.yaml': content }))).warnings).toEqual([]);
});

test.each([
  ['sidecars: []\n\nprots: [PORT]\n', ':3: "prots" is not a setting. Did you mean "ports"?'],
  ['private-home: true\n', ':1: "private-home" is not a setting. Did you mean "privateHome"?'],
  ['replay:\r\n  maxFile: 3\r\n', ':2: "replay.maxFile" is not a setting. Did you mean "replay.maxFiles"?'],
  ['maxBytes: 3\n', ':1: "maxBytes" is not a setting. Did you mean "replay.maxBytes"?'],
  ['submodules: fech\n', ':1: "submodules" must be local, fetch or none, not "fech". Did you mean "fetch"?'],
  ['ports:\n  - PORT\n  - 3000\n', `:3: "ports[1]" must be a variable's name`],
  ['env:\n  A: b\n  COPPICE_RUN_ID: x\n', `:3: "env.COPPICE_RUN_ID" must be a variable's name`],
  ['deny: gh\n', ':1: "deny" must be a list'],
  ['replay: { maxBytes: lots }\n', ':1: "replay.maxBytes" must be a size'],
  ['portRange: { from: 30000, to: 20000 }\n', ':1: "portRange" must be a range of at least 10 ports'],
  ['- ports\n', ':1: the settings must be a mapping'],
  ['deny: [a]\ndeny: [b]\n', ':2: "deny" is set twice.'],
  ['sidecars:\n  - *.log\n', ':2: *.log is read as an alias.'],
  ['sidecars:\n  - !keep\n', ':2: Unresolved tag: !keep'],
  ['env:\n\tA: b\n', ':2: Tabs are not allowed'],
  ['env: &loop\n  A: *loop\n', ':2: "env.A" must be text'],
  ['"\\e[2J": 1\n', ':1: "\\x1b[2J" is not a setting.'],
])('%j is refused with its file, line and key', async (content, message) => {
  const error = await refusalOf(content);
  expect(error.code).toBe('INVALID_CONFIG');
  expect(error.message).toContain(`${error.path}${message}`);
});

test('a file that is too large, has runaway aliases or is no text is refused, and leaves nothing', async () => {
  const levels = Array.from({ length: 9 }, (_, at) => `a${at + 1}: &a${at + 1} [${Array(9).fill(`*a${at}`)}]`);
  expect((await refusalOf(`#${' '.repeat(1 << 20)}`)).message).toMatch(/larger than 1 MiB/);
  expect((await refusalOf(['a0: &a0 [x]', ...levels].join('\n'))).message).toMatch(/alias/);
  expect((await refusalOf(`a: ${'['.repeat(20_000)}`)).code).toBe('INVALID_CONFIG');
  expect((await refusalOf(Buffer.from([1, 2, 0, 0, 3]))).message).toMatch(/not text/);
  const repo = makeRepo();
  mkdirSync(repo.file('.coppice.yaml'));
  expect((await failureOf(startRun(repo))).message).toMatch(/not a regular file/);
  expect(findLitter(repo)).toEqual([]);
});

test("options beat the provider's config, the checkout's files and the home's, in that order", async () => {
  const layer = (name, keys) => ({ env: Object.fromEntries([...keys].map((key) => [key, name])) });
  inside({ path: testHome().coppiceHome }).write({
    'config.yaml': JSON.stringify({ ...layer('home', 'ABCD'), copyFiles: ['home.local'] }),
  });
  const repo = makeRepo({
    '.gitignore': '*.local\n',
    '.coppice.yaml': JSON.stringify(layer('checkout', 'BCD')),
    '.archon/config.yaml': 'assistant: any\nenv: { A: archon }\nworktree:\n  copyFiles: [archon.local]\n  newKey: 1\n',
  }).write({ 'home.local': '', 'archon.local': '', 'own.local': '' });
  const provider = new WorktreeProvider({ config: layer('provider', 'CD') });
  const copied = (run) => inside(run).lines('ls-files', '--others');

  await using run = await provider.create({ repo: repo.path, ...layer('option', 'D') });
  expect(run.env).toMatchObject({ A: 'home', B: 'checkout', C: 'provider', D: 'option' });
  expect(copied(run)).toEqual(['archon.local']);
  expect(copied(await startRun(repo.write({ '.coppice.yaml': 'copyFiles: [own.local]\n' })))).toEqual(['own.local']);
});

test("a wrong value among Archon's worktree keys, or in the provider's config, is named", async () => {
  const { message } = await refusalOf('worktree:\n  initSubmodules: maybe\n', '.archon/config.yaml');
  expect(message).toMatch(/\.archon\/config\.yaml:2: "worktree\.initSubmodules" must be true or false/);
  const error = await failureOf(new WorktreeProvider({ config: { denny: [] } }).create({ repo: makeRepo().path }));
  expect(error).toMatchObject({ code: 'INVALID_CONFIG', message: expect.stringContaining('Did you mean "deny"?') });
});

test('a size in KiB counts in 1024s, and one in kB in thousands', async () => {
  const create = (maxBytes) =>
    new WorktreeProvider({ config: { replay: { maxBytes } } }).create({
      repo: makeRepo().write({ big: 'x'.repeat(1010) }).path,
    });
  expect((await failureOf(create('1 kB'))).code).toBe('REPLAY_FAILED');
  await using run = await create('1KiB');
  expect(run.untrackedCount).toBe(1);
});

test.each(['settings.md', 'runtime.md'])('every example of settings in %s is valid', async (page) => {
  const examples = readFileSync(join(PROJECT, 'docs', page), 'utf8').match(/(?<=```yaml\n)[^`]*/g);
  const repo = makeRepo();
  for (const example of examples) {
    const { findings } = await new WorktreeProvider().doctor({ repo: repo.write({ '.coppice.yaml': example }).path });
    expect(findings).toEqual([]);
  }
});

test.each([
  ['portCount: "20"', /:1: "portCount" .* without quotes/],
  ['setup:\n  - npm ci\n  - echo step: two', /:3: "setup\[1\]" .*quote one that holds ": "/],
  ['setup:\n  - [sleep, 1]', /:2: "setup\[0\]\[1\]" .*quote a number/],
  ['deny: [gh]\n---\nports: [PORT]', /:2: a second document/],
])('the slip in %j is pointed out', async (text, message) => {
  expect((await failureOf(startRun(makeRepo().write({ '.coppice.yaml': text })))).message).toMatch(message);
});

test('settings in .coppice.yml are refused, and not passed over', async () => {
  expect(await failureOf(startRun(makeRepo({ '.coppice.yml': 'deny: [gh]\n' })))).toMatchObject({
    code: 'INVALID_CONFIG',
    hint: 'Rename it to .coppice.yaml.',
  });
});

test('doctor and prune read no settings from a pull request in the main checkout', async () => {
  const remote = makeRepo(FILES);
  const repo = remote.clone();
  remote.git('update-ref', 'refs/pull/1/head', remote.commit({ '.coppice.yaml': 'pool: [' }));
  await afterRun(repo, (tree) => tree.write({ 'review.txt': 'r' }), { pr: 1, branch: 'review' });
  repo.git('switch', '-q', 'review');
  const provider = new WorktreeProvider();

  expect((await provider.doctor({ repo: repo.path })).findings).toEqual([]);
  expect((await provider.prune({ repo: repo.path })).kept).toEqual([]);
});
