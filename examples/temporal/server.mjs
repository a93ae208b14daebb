import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { Client, Connection } from '@temporalio/client';

const ATTEMPTS = 3;

/** Starts Temporal's development server on a free loopback port. It keeps everything in memory. */
export async function startServer(home) {
  // It can crash as it starts, or find that one of its ports has just been taken.
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const server = await tryToStart(home);
    if (server) return server;
  }
  throw new Error(`The development server did not start in ${ATTEMPTS} attempts.`);
}

/** Undefined if it ends before it answers. */
async function tryToStart(home) {
  const port = await findFreePort();
  const address = `127.0.0.1:${port}`;
  const flags = ['--ip', '127.0.0.1', '--port', port, '--headless', '--log-level', 'never'];
  const noVersionCheck = ['--dynamic-config-value', 'frontend.enableServerVersionCheck=false'];
  const child = spawn('temporal', ['server', 'start-dev', ...flags, ...noVersionCheck], {
    env: { PATH: process.env.PATH, HOME: home, TEMPORAL_VERSION_CHECK_DISABLED: '1' },
    stdio: ['ignore', 'ignore', 'inherit'],
  });
  await once(child, 'spawn').catch((cause) => {
    throw new Error("Put Temporal's command, `temporal`, on PATH. conda-forge has it as temporalio-cli.", { cause });
  });
  const exited = once(child, 'exit');
  process.on('exit', () => child.kill('SIGKILL'));

  while (child.exitCode === null && child.signalCode === null) {
    const connection = Connection.lazy({ address, interceptors: [] });
    const isUp = await connection.workflowService.describeNamespace({ namespace: 'default' }).catch(() => false);
    await connection.close();
    if (!isUp) {
      await sleep(200);
      continue;
    }
    const client = new Client({ connection: Connection.lazy({ address }) });
    const stop = async () => {
      await client.connection.close();
      child.kill('SIGKILL');
      await exited;
    };
    return { address, client, pid: child.pid, stop };
  }
  return undefined;
}

async function findFreePort() {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address();
  await once(probe.close(), 'close');
  return String(port);
}
