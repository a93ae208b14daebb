import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { text } from 'node:stream/consumers';
import { WorktreeProvider } from 'coppice';
import { describe, expect, test } from 'vitest';
import { coppice, coppiceJson, isAlive, makeRepo, onCleanup, startRun, until } from '../../../fixtures/index.ts';
import { claimPortRange } from '../../../fixtures/runtime.ts';
import { ask, HAS_SANDBOX, listSandboxProcesses, say, serve } from '../../../fixtures/sandbox.ts';

async function serveOnHost(): Promise<number> {
  const server = createServer((socket) => socket.end('host')).listen(0, '127.0.0.1');
  onCleanup(() => server.close());
  await once(server, 'listening');
  return (server.address() as { port: number }).port;
}

describe.skipIf(!HAS_SANDBOX)('the network of a sandbox', () => {
  test('two suites with one hard-coded port each talk to their own server, as plain runs do not', async () => {
    const repo = makeRepo();
    const { from: port } = await claimPortRange(1);
    const runSuites = async (sandbox: boolean): Promise<string[]> => {
      const answers: string[] = [];
      for (const name of ['one', 'two']) {
        const run = await startRun(repo, { branch: `${name}-${sandbox}`, sandbox });
        answers.push((await say(run, `${serve(port, name)} || printf 'in use, '`)) + (await say(run, ask(port))));
      }
      return answers;
    };
    expect(await runSuites(true)).toEqual(['one', 'two']);
    expect(await runSuites(false)).toEqual(['one', 'in use,one']);
  });

  test('a published port is reached from the host and shown, and exec from any process shares the loopback', async () => {
    const repo = makeRepo({ '.coppice.yaml': 'ports: [PORT]\nsandbox: { publish: [3000] }\n' });
    onCleanup(() => new WorktreeProvider().discard('web', { repo: repo.path }));
    const created = await coppice(repo, 'create', '--branch', 'web');
    const [{ published }] = (await coppiceJson(repo, 'list')).json.worktrees;
    const [{ hostPort }] = published;

    await coppice(repo, 'exec', 'web', '--', 'sh', '-c', serve(3000, 'web'));

    const asked = await coppice(repo, 'exec', 'web', '--', 'sh', '-c', `${ask(3000)}; echo " $((PORT + 1))"`);
    expect(asked.stdout).toBe(`web ${hostPort}\n`);
    expect(await text(connect(hostPort, '127.0.0.1'))).toBe('web');
    expect(created.stderr).toContain(`sandboxed, port 3000 at 127.0.0.1:${hostPort}`);
    expect((await coppice(repo, 'list')).stdout).toContain(`web: sandboxed, port 3000 at 127.0.0.1:${hostPort}`);
    await coppice(repo, 'release', 'web');
    await expect(text(connect(hostPort, '127.0.0.1'))).rejects.toMatchObject({ code: 'ECONNREFUSED' });
  });

  test('one whose pasta was killed is connected again for the next command', async () => {
    const port = await serveOnHost();
    const run = await startRun(makeRepo(), { sandbox: { hostPorts: [port] } });
    const [pasta] = listSandboxProcesses().filter((pid) => /^pas[st]/.test(readFileSync(`/proc/${pid}/comm`, 'utf8')));
    process.kill(pasta, 'SIGKILL');
    await until(() => !isAlive(pasta));

    expect(await say(run, ask(port))).toBe('host');
    await run.release();
    await until(() => listSandboxProcesses().length === 0);
  });

  test("the host's loopback is reached only on hostPorts, or with network: host", async () => {
    const repo = makeRepo();
    const [listed, unlisted] = [await serveOnHost(), await serveOnHost()];
    const answers = async (branch: string, sandbox: object): Promise<string> =>
      say(await startRun(repo, { branch, sandbox }), `echo $(${ask(listed)}) $(${ask(unlisted)})`);

    expect(await answers('listed', { hostPorts: [listed] })).toBe('host ECONNREFUSED');
    expect(await answers('none', { network: 'none' })).toBe('ECONNREFUSED ECONNREFUSED');
    expect(await answers('host', { network: 'host' })).toBe('host host');
  });
});
