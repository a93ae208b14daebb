import { readFileSync, symlinkSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import {
  BUN,
  coppice,
  coppiceJson,
  failureOf,
  freshPath,
  makeRepo,
  PROJECT,
  start,
  startAgent,
  startRun,
} from '../../../../fixtures/index.ts';
import { THOROUGH } from '../../../../fixtures/worktrees.ts';

const MEGABYTES = THOROUGH ? 1000 : 250;

test('lines come whole and in order to a slow reader, however the bytes were cut', async () => {
  const run = await startRun(makeRepo());
  const lines = { stdout: [], stderr: [] };
  const onLine = async (line: string, stream: string) => {
    // Longer than the pipes stay open after the command has gone.
    if (line === '1') await sleep(400);
    lines[stream].push(line);
  };
  const script = `printf 'caf\\303'; sleep 0.1; printf '\\251\\r\\n\\n'; echo wrong >&2; seq 20000; printf last`;
  const { stdout, warnings } = await run.exec('sh', ['-c', script], { onLine });

  const numbers = Array.from({ length: 20_000 }, (_, at) => String(at + 1));
  expect(lines).toEqual({ stdout: ['café', '', ...numbers, 'last'], stderr: ['wrong'] });
  expect([stdout.length, stdout.slice(-10), warnings]).toEqual([65_536, '20000\nlast', undefined]);

  const pieces: number[] = [];
  await run.exec('head', ['-c', '25000000', '/dev/zero'], { onLine: ({ length }) => void pieces.push(length) });
  expect([pieces.length, pieces.reduce((sum, length) => sum + length)]).toEqual([3, 25_000_000]);
  const left = await run.exec('sh', ['-c', 'yes &'], { onChunk: () => {} });
  expect(left.warnings).toContainEqual(expect.stringContaining('stdout may be incomplete'));
});

test.for([
  ['Node', process.execPath],
  ['Bun', BUN],
])('under %s a large output streams in constant memory, and a shared signal prints no warning', async ([, program]) => {
  const { stdout, stderr } = await start(program, [
    `${PROJECT}fixtures/agents/stream-output.mjs`,
    makeRepo().path,
    String(MEGABYTES),
  ]).done;

  expect(stderr).toBe('');
  const { growth, ...seen } = JSON.parse(stdout);
  expect(seen).toEqual({ bytes: MEGABYTES * 1e6, lines: MEGABYTES * 1000, kept: 65_536 });
  expect(growth).toBeLessThan(150e6);
});

test('a timeout, a cancellation and a reader that throws each end the command, and keep its output', async () => {
  const run = await startRun(makeRepo());
  const fail = (options: object) => failureOf(run.exec('sh', ['-c', 'echo a >&2; echo b; exec sleep 600'], options));
  const output = { stdout: 'b\n', stderr: 'a\n' };
  const [stopper, cause] = [new AbortController(), new Error('no room')];
  const onLastLine = (step: () => unknown) => (line: string) => line === 'b' && step();

  const errors = await Promise.all([
    fail({ timeout: 1, reject: false }),
    fail({ timeout: '1s', onLine: () => new Promise(() => {}) }),
    fail({ signal: stopper.signal, onLine: onLastLine(() => stopper.abort()) }),
    fail({ onLine: onLastLine(() => Promise.reject(cause)) }),
  ]);
  expect(errors).toMatchObject([
    { code: 'COMMAND_TIMEOUT', exitCode: 124, ...output },
    { code: 'COMMAND_TIMEOUT', ...output },
    { code: 'CANCELLED', ...output },
    { code: 'CANCELLED', cause, ...output },
  ]);
  expect((await run.exec('sleep', ['0.1'], { timeout: '5w' })).exitCode).toBe(0);
});

test('outputFile is appended to, and bad options start nothing', async () => {
  const run = await startRun(makeRepo());
  const [outputFile, link] = [freshPath(), freshPath()];
  for (const input of ['1\n', '2\n']) await run.exec('sh', ['-c', 'cat; echo e >&2'], { outputFile, input });
  expect(readFileSync(outputFile, 'utf8')).toBe('1\ne\n2\ne\n');

  symlinkSync(outputFile, link);
  const onLine = () => {};
  const bad = [
    { timeout: -1 },
    { onLine: 1 },
    { onLine, stdio: 'inherit' },
    { onLine, outputFile },
    { outputFile: link },
  ];
  for (const options of bad)
    expect((await failureOf(run.exec('touch', ['started'], options as never))).code).toBe('INVALID_ARGUMENT');
  expect(run.tree.status()).toEqual([]);
});

test('--timeout exits with 124, and run still delivers the work', async () => {
  const repo = makeRepo();
  await startRun(repo);
  const [run, exec, bad] = await Promise.all([
    coppiceJson(repo, 'run', '-b', 'slow', '--timeout', '1', '--', 'sh', '-c', 'touch half; exec sleep 600'),
    coppice(repo, 'exec', 'work', '--timeout', '100ms', '--', 'sleep', '600'),
    coppice(repo, 'run', '--timeout', 'soon', '--', 'true'),
  ]);

  expect([run.status, exec.status, bad.status]).toEqual([124, 124, 2]);
  expect(run.json).toMatchObject({ exitCode: 124, files: [{ path: 'half' }] });
  expect(repo.branches()).toEqual(['main', 'slow', 'work']);
});

test('a timeout ends the wait for a reader that never returns, also when nothing else keeps the process alive', async () => {
  const { stdout } = await startAgent('stuck-reader', [], { cwd: makeRepo().path }).done;
  expect(stdout).toBe('COMMAND_TIMEOUT\n');
});
