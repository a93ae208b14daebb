import { symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { failureOf, freshPath, makeRepo, startRun, writeScript } from '../../../fixtures/index.ts';
import { HAS_SANDBOX, say } from '../../../fixtures/sandbox.ts';

function install(name: string, script: string): string {
  const path = writeScript(join(freshPath('tool'), 'bin', name), script);
  process.env.PATH = dirname(path) + delimiter + process.env.PATH;
  return path;
}

describe.skipIf(!HAS_SANDBOX)('programs in a sandbox', () => {
  test('a denied one is blocked by its full path and in a login shell', async () => {
    const gh = install('gh', 'echo real');
    const run = await startRun(makeRepo(), { sandbox: true, deny: ['gh', 'uname'] });

    const script = `exec 2>/dev/null; "$1" a; echo $?; /bin/uname b; echo $?; env -i /bin/sh -lc 'uname c; echo $?'`;

    expect(await say(run, script, gh)).toBe('126\n126\n126');
    expect((await run.release()).blockedCalls.map(({ args }) => args).sort()).toEqual([['a'], ['b'], ['c']]);
  });

  test('a stand-in answers for the full path and in a login shell, and can call the real program', async () => {
    const gh = install('gh', 'cat "$(dirname "$(readlink -f "$0")")/../greeting"');
    writeFileSync(join(gh, '../../greeting'), 'real');
    const pin = {
      gh: writeScript(freshPath('wrapper'), `echo "wrapped $('${gh}')"`),
      absent: writeScript(freshPath('fake'), 'echo fake'),
    };
    const run = await startRun(makeRepo(), { sandbox: true, pin });
    expect(await say(run, `gh; "$1"; sh -lc absent`, gh)).toBe('wrapped real\nwrapped real\nfake');
  });

  test('a program that shares its file with a denied one still runs', async () => {
    const box = install('box', 'basename "$0"');
    for (const name of ['gh', 'jq']) symlinkSync('box', join(dirname(box), name));
    const run = await startRun(makeRepo(), { sandbox: true, deny: ['gh'] });
    expect(await say(run, 'jq; box; "$1/gh" 2>/dev/null; echo $?', dirname(box))).toBe('jq\nbox\n126');
  });

  test('a command gets its arguments, input, folder and variables, and reports how it ended', async () => {
    const run = await startRun(makeRepo(), { sandbox: true });
    const show =
      'console.log(JSON.stringify([process.argv[1], fs.readFileSync(0, "utf8"), process.cwd(), process.env]))';
    const env = { "odd.name's-1": 'a "b" $c', PLAIN: 'p' };

    const { stdout } = await run.exec(process.execPath, ['-e', show, '$x "y"'], { input: 'in', cwd: 'src', env });

    const [word, input, cwd, seen] = JSON.parse(stdout);
    expect([word, input, cwd]).toEqual(['$x "y"', 'in', join(run.path, 'src')]);
    expect(seen).toMatchObject({ ...env, PWD: cwd, COPPICE_RUN_ID: run.runId });
    const end = (script: string) => run.exec('sh', ['-c', script], { reject: false });
    expect(await end('exit 7')).toEqual({ exitCode: 7, signal: null, stdout: '', stderr: '' });
    expect(await end('kill -9 $$')).toEqual({ exitCode: 137, signal: 'SIGKILL', stdout: '', stderr: '' });
    const endings = ['exit 137', 'kill -PIPE $$', 'exit 143', 'kill $$', 'kill -ABRT $$', 'exit 130', 'exit 255'];
    const signals = (await Promise.all(endings.map(end))).map(({ exitCode, signal }) => signal ?? exitCode);
    expect(signals).toEqual([137, 141, 143, 'SIGTERM', 'SIGABRT', 'SIGINT', 255]);
    await end('printf "#!/bin/sh\\necho linked" > /tmp/own-tool; chmod +x /tmp/own-tool; ln -s /tmp/own-tool tool');
    expect((await run.exec('./tool')).stdout).toBe('linked\n');
    expect(await failureOf(run.exec('no-such-program'))).toMatchObject({ code: 'COMMAND_NOT_FOUND', exitCode: 127 });
    expect(await failureOf(run.exec('./a.txt'))).toMatchObject({ code: 'COMMAND_NOT_FOUND', exitCode: 126 });
  });
});
