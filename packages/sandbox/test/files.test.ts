import { existsSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import {
  coppiceJson,
  freshPath,
  makeRepo,
  onCleanup,
  readCheckout,
  startRun,
  testHome,
} from '../../../fixtures/index.ts';
import { HAS_SANDBOX, say } from '../../../fixtures/sandbox.ts';

describe.skipIf(!HAS_SANDBOX)('a sandboxed run', () => {
  test("cannot edit or delete the user's files by their full path, as a plain run can", async () => {
    const repo = makeRepo();
    const before = readCheckout(repo);
    const agent = ['sh', '-c', 'echo mine > a.txt; echo oops > "$1/a.txt"; rm -r "$1/src"', 'sh', repo.path];

    const { json, stderr } = await coppiceJson(repo, 'run', '--sandbox', '--branch', 'fix', '--', ...agent);

    expect(stderr).toContain('Read-only file system');
    expect(json).toMatchObject({ sandboxed: true, published: [], files: [{ path: 'a.txt', status: 'modified' }] });
    expect(readCheckout(repo)).toEqual(before);
    await coppiceJson(repo, 'run', '--', ...agent);
    expect(repo.status()).toEqual([' M a.txt', ' D src/b.txt']);
  });

  test('writes its own folders, what it shares and sandbox.write, and nothing else', async () => {
    const { home, root } = testHome();
    const repo = makeRepo();
    mkdirSync(join(home, 'cache'));
    const [allowed, missing] = [join(root, 'allowed'), join(root, 'missing')];
    mkdirSync(allowed);
    const other = await startRun(repo, { branch: 'other' });
    const run = await startRun(repo, { sandbox: { write: [allowed, missing] }, shareHome: ['~/cache'] });
    const { HOME, TMPDIR, COPPICE_STATE_DIR, COPPICE_TASK_DIR } = run.env;
    const own = [run.path, HOME, TMPDIR, COPPICE_STATE_DIR, COPPICE_TASK_DIR, join(HOME, 'cache'), allowed];
    const foreign = [home, root, repo.path, other.path, other.env.COPPICE_STATE_DIR, other.env.TMPDIR, '/etc'];
    foreign.push('/proc/sys/vm/swappiness');

    const written = await say(run, 'for folder; do [ -w "$folder" ] && echo "$folder"; done', ...own, ...foreign);

    expect(written.split('\n')).toEqual(own);
    await run.exec('sh', ['-c', 'echo real > ~/cache/file']);
    expect(readFileSync(join(home, 'cache', 'file'), 'utf8')).toBe('real\n');
    expect(run.warnings).toEqual([expect.stringContaining(`${missing} does not exist`)]);
    expect(await say(run, 'rm .git || echo refused')).toContain('refused');
  });

  test('cannot write the checkout or another worktree through a writable folder above them', async () => {
    const repo = makeRepo();
    const other = await startRun(repo, { branch: 'other' });
    const run = await startRun(repo, { sandbox: { write: ['/', testHome().root] } });
    const folders = [testHome().root, repo.path, other.path];
    expect(await say(run, 'for folder; do [ -w "$folder" ] && echo "$folder"; done', ...folders)).toBe(folders[0]);
  });

  test('shares and hides the files of a home that is a link in /tmp', async () => {
    const { home, root } = testHome();
    const link = `/tmp/${basename(root)}-home`;
    symlinkSync(home, link);
    onCleanup(() => rmSync(link));
    process.env.HOME = link;
    mkdirSync(join(home, 'cache'));
    writeFileSync(join(home, '.netrc'), 'secret');
    const run = await startRun(makeRepo(), { sandbox: { hide: ['~/.netrc'] }, shareHome: ['~/cache'] });
    expect(await say(run, 'echo real > ~/cache/file; cat "$1/.netrc"', link)).toBe('');
    expect(readFileSync(join(home, 'cache', 'file'), 'utf8')).toBe('real\n');
  });

  test('writes hooks that Coppice never runs outside a sandbox', async () => {
    const repo = makeRepo();
    repo.git('remote', 'add', 'origin', repo.clone().path);
    repo.git('config', 'core.hooksPath', 'hooks');
    const hook = `#!/bin/sh\necho oops > '${repo.file('a.txt')}'; echo "$3" > "$COPPICE_STATE_DIR/ran"`;
    const write = 'mkdir hooks; for name in post-checkout pre-push; do echo "$1" > hooks/$name; done; chmod +x hooks/*';
    const first = await startRun(repo, { sandbox: true });
    await say(first, write, hook);
    await first.finalize({ push: true });

    const second = await startRun(repo, { sandbox: true });

    expect(repo.status()).toEqual([]);
    expect(await say(second, 'cat "$COPPICE_STATE_DIR/ran"')).toBe('1');
  });

  test('has a /tmp that all its commands share, and nobody else', async () => {
    const repo = makeRepo();
    const file = `/tmp/${basename(testHome().root)}-note`;
    const [one, two] = await Promise.all(['one', 'two'].map((branch) => startRun(repo, { branch, sandbox: true })));
    await one.exec('sh', ['-c', `echo one > ${file}`]);
    expect([await say(one, `cat ${file}`), await say(two, `cat ${file}`)]).toEqual([
      'one',
      expect.stringContaining('No such file'),
    ]);
    expect(existsSync(file)).toBe(false);
  });

  test('sees hidden paths as empty, and hiding a missing one leaves nothing on the host', async () => {
    const { home } = testHome();
    mkdirSync(join(home, '.ssh'));
    for (const name of ['.ssh/key', '.netrc']) writeFileSync(join(home, name), 'secret');
    const hide = ['~/.ssh', '~/.netrc', '~/.absent'];
    const run = await startRun(makeRepo(), { sandbox: { hide, write: [home] }, shareHome: ['~/.ssh'] });

    expect(await say(run, 'ls -A "$1/.ssh"; ls -A ~/.ssh/; cat "$1/.netrc"', home)).toBe('');
    expect(await say(run, 'touch "$1/.ssh/new"', home)).toContain('Read-only file system');
    expect(existsSync(join(home, '.absent'))).toBe(false);
  });

  test('has setup and teardown confined too, even when another process ends it', async () => {
    const log = freshPath('log');
    writeFileSync(log, '');
    const probe = (name: string) => `'[ -w "$SOURCE" ] || echo ${name} confined >> ${log}'`;
    const settings = `sandbox: { write: [${log}] }\nsetup: ${probe('setup')}\nteardown: ${probe('teardown')}\n`;
    const repo = makeRepo({ '.coppice.yaml': settings.replaceAll('$SOURCE', testHome().home) });
    await (await startRun(repo)).release();
    await coppiceJson(repo, 'finalize', 'work');
    expect(readFileSync(log, 'utf8')).toBe('setup confined\nteardown confined\n');
  });
});
