import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import {
  coppice,
  failureOf,
  findLitter,
  inside,
  makeRepo,
  readFiles,
  startRun,
  testHome,
} from '../../../../fixtures/index.ts';
import { COPPICE } from '../../../../fixtures/runtime.ts';

const sh = async (run, script) => (await run.exec('sh', ['-ec', script])).stdout;
const home = () => inside({ path: testHome().home });

test('a private home leaves the real one untouched, and shares only what is listed', async () => {
  const repo = makeRepo();
  home().write({ '.agent/token': 'secret\n', '.agent/history': '', '.tool/db': 'mine\n', 'xdg/gh/hosts': 'host\n' });
  process.env.XDG_CONFIG_HOME = home().file('xdg');
  const before = readFiles(testHome().home);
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
  expect(readFiles(testHome().home)).toEqual(before);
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
