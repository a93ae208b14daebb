// Usage: node examples/temporal/main.mjs
// Starts a development server and three workers, each with its own clone and home, in a scratch folder. Three workflows
// write a page each. One worker is killed in the middle of a step, and another goes on. Then the branches are landed.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { DefaultLogger, NativeConnection, Runtime, Worker } from '@temporalio/worker';
import { workflowIdFor } from 'coppice/temporal';
import { startServer } from './server.mjs';

const PAGES = ['faq.md', 'setup.md', 'style.md'];
const beside = (file) => fileURLToPath(new URL(file, import.meta.url));
const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'coppice-temporal-')));
const origin = join(scratch, 'handbook.git');
const stall = join(scratch, 'stalled');
const env = { PATH: process.env.PATH, HOME: scratch, GIT_CONFIG_NOSYSTEM: '1' };
const git = (...args) => execFileSync('git', args, { env, encoding: 'utf8', stdio: 'pipe' }).trim();
const workers = new Map();
let server;
let onWorkerFailed;
const workerFailed = new Promise((_, reject) => {
  onWorkerFailed = reject;
});

try {
  makeOrigin();
  server = await startServer(scratch);
  for (const name of ['ash', 'elm', 'oak']) startWorker(name);

  // Workflows need no clone, so any process can run them.
  Runtime.install({ logger: new DefaultLogger('ERROR') });
  const connection = await NativeConnection.connect({ address: server.address });
  const workflows = await Worker.create({ connection, taskQueue: 'pages', workflowsPath: beside('workflows.mjs') });
  await workflows.runUntil(() => Promise.race([writeAndLand(), workerFailed])).finally(() => connection.close());

  for (const page of PAGES) console.log(`${page}: ${git('-C', origin, 'show', `main:${page}`).replace('\n', ', ')}`);
} finally {
  await Promise.all([...workers.keys()].map((name) => stopWorker(name, 'SIGTERM')));
  await server?.stop();
  rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
}

async function writeAndLand() {
  const execute = (type, workflowId, input) =>
    server.client.workflow.execute(type, { taskQueue: 'pages', workflowId, args: [input] });
  const writing = PAGES.map((page, at) => {
    const place = { remote: 'handbook', branch: `write/${page}` };
    return execute('writePage', workflowIdFor(place), { ...place, page, stall: at === 0 ? stall : undefined });
  });
  const [written] = await Promise.all([Promise.all(writing), killStalledWorker()]);

  const branches = written.map(({ branch }) => branch);
  const { landed } = await execute('landBranches', 'land-pages', { remote: 'handbook', branches, onto: 'main' });
  for (const { branch, onto } of landed) console.log(`landed ${branch} on ${onto}`);
}

async function killStalledWorker() {
  const read = () => existsSync(join(stall, 'worker')) && readFileSync(join(stall, 'worker'), 'utf8').trim();
  while (!read()) await sleep(100, undefined, { ref: false });
  const name = read();
  await stopWorker(name, 'SIGKILL');
  console.log(`killed ${name} while it reviewed ${PAGES[0]}`);
  // As it starts again, it ends the stalled command and saves its half-done work in its own clone.
  startWorker(name);
  while (git('-C', join(scratch, name, 'handbook'), 'for-each-ref', 'refs/coppice/saved') === '') {
    await sleep(100, undefined, { ref: false });
  }
}

function makeOrigin() {
  const first = join(scratch, 'first');
  const author = ['-c', 'user.name=Example', '-c', 'user.email=example@example.com'];
  git('init', '--initial-branch=main', first);
  git('-C', first, ...author, 'commit', '--allow-empty', '--message=Start the handbook');
  git('clone', '--bare', first, origin);
}

function startWorker(name) {
  const home = join(scratch, name);
  const clone = join(home, 'handbook');
  if (mkdirSync(home, { recursive: true })) git('clone', origin, clone);
  const options = { env: { ...env, HOME: home, WORKER: name }, stdio: 'inherit' };
  const child = spawn(process.execPath, [beside('worker.mjs'), server.address, clone], options);
  child.on('exit', () => child.killed || onWorkerFailed(new Error(`The worker ${name} has ended.`)));
  workers.set(name, { child, exited: once(child, 'exit') });
}

async function stopWorker(name, signal) {
  const { child, exited } = workers.get(name);
  child.kill(signal);
  await exited;
}
