// Has the built product write the samples that are missing. One that exists is never written again.
// They are JSON, named .txt so that no formatter touches them.
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { WorktreeProvider } from 'coppice';
import { stopInRebase } from '../../fixtures/checkpoints.ts';
import { deliver, text } from '../../fixtures/delivery.ts';
import { beforeGit } from '../../fixtures/git-wrapper.ts';
import {
  Barrier,
  coppice,
  freshPath,
  makeRepo,
  type Repo,
  start,
  startRun,
  testHome,
  writeScript,
} from '../../fixtures/index.ts';
import { fences, publishedRun } from '../../fixtures/moving.ts';
import { Origin } from '../../fixtures/remotes.ts';
import { HAS_SANDBOX } from '../../fixtures/sandbox.ts';
import { FORMATS, listFiles } from './formats.ts';

export const SAMPLES = fileURLToPath(new URL('samples', import.meta.url));

const FILES = {
  'a.txt': 'a\n',
  'AGENTS.md': '# Rules\n',
  '.gitignore': '*.log\n',
  '.coppice.yaml': 'ports: [PORT]\nteardown: touch "$COPPICE_TASK_DIR/torn-down"\n',
};

/** What differs from one machine to the next. The longer values come first, since they contain the shorter. */
export function placeholdersFor(repo: Repo): [string, string][] {
  const key = `${basename(repo.path)}-${createHash('sha256').update(repo.path).digest('hex').slice(0, 10)}`;
  return [
    ['{source}', repo.path],
    ['{home}', testHome().coppiceHome],
    ['{runtime}', process.env.COPPICE_RUNTIME_DIR],
    ['{clone}', key],
  ];
}

export async function recordFormats(): Promise<void> {
  const origin = new Origin(FILES);
  origin.publish('refs/pull/1/head', { 'pr.txt': 'pr\n' });
  const repo = origin.clone().write({ 'a.txt': 'dirty\n' });
  const provider = new WorktreeProvider();
  await provider.warm({ repo: repo.path, count: 1 });
  const review = await startRun(repo, { branch: 'review', pr: 1, command: 'my-agent' });
  await review.release();
  // A snapshot keeps no stat data of files that changed just now.
  await sleep(2100);
  await startSampleRun(repo);
  const done = await startRun(repo, { branch: 'done', command: 'my-agent' });
  done.tree.write({ 'done.txt': 'done\n', 'out.log': 'log\n' });
  await done.finalize({ exitCode: 0 });
  await provider.warm({ repo: repo.path, count: 1 });
  for (const branch of ['done', 'sample']) await provider.apply(branch, { repo: repo.path });
  const editing = await startRun(repo, { branch: 'editing', ports: ['DB_PORT'], env: { MODE: 'test' }, deny: ['gh'] });
  const barrier = new Barrier();
  start(writeScript(freshPath('vim'), barrier.script), [], { env: editing.env });
  await barrier.reached();
  await editing.discard();
  await copyLandingRecord();
  await copyCheckpointTrailer();
  await copyFenceTrailer();
  await coppice(repo, 'run', '--background', '--no-replay', '--branch', 'quiet', '--', 'echo', 'hello');
  await provider.wait('quiet', { repo: repo.path });
  if (HAS_SANDBOX) await releaseSandboxedRun();

  const installing = new WorktreeProvider({ config: { install: { run: 'echo made > made.log', inputs: ['a.txt'] } } });
  await installing.create({ repo: repo.path, branch: 'installed', detach: true, key: 'job-1' });
  await (await installing.create({ repo: repo.path })).discard();

  const files = listFiles(testHome().root);
  for (const [name, { at }] of Object.entries(FORMATS)) {
    const text = files.filter((file) => at.test(file)).map((file) => readFileSync(file, 'utf8'))[0];
    if (text) keep(`${name}.v${/"(?:format|version)": ?(\d+)/.exec(text)[1]}.txt`, text, repo);
  }
}

/** All that a released worktree consists of, apart from what git makes again from its history. */
export async function recordReleasedWorktree(): Promise<void> {
  const repo = makeRepo(FILES).write({ 'a.txt': 'dirty\n' });
  const run = await startSampleRun(repo);
  run.tree.write({ 'work.txt': 'work\n', 'AGENTS.md': `# More rules\n${run.tree.read('AGENTS.md')}` });
  writeFileSync(join(run.env.COPPICE_STATE_DIR, 'session'), 'kept\n');
  await run.release();

  const isOurs = (file: string) =>
    file.startsWith(testHome().coppiceHome)
      ? !file.endsWith('/.git')
      : /\/\.git\/(coppice\/|.*\/coppice-id$)/.test(file);
  const files = listFiles(testHome().root)
    .filter(isOurs)
    .map((file) => [file, readFileSync(file, 'utf8')]);
  const history = `${repo.git('fast-export', '--all')}\n`;
  const state = { path: run.path, history, files: Object.fromEntries(files) };
  keep('released-worktree.txt', `${JSON.stringify(state, null, 2)}\n`, repo);
}

/** The record lasts only as long as the landing, so it is copied while the target's ref is moved. */
async function copyLandingRecord(): Promise<void> {
  const repo = makeRepo({ 'a.txt': text() });
  await deliver(repo, { 'a.txt': text({ 1: 'by the run' }) });
  repo.write({ 'a.txt': text({ 20: 'by the user' }) });
  const [record, copy] = [repo.file('.git/coppice/landing.json'), repo.file('.git/landing.json')];
  beforeGit('update-ref', `cp -n '${record}' '${copy}'`, { once: false });
  await new WorktreeProvider().land('work', { repo: repo.path });
}

async function copyFenceTrailer(): Promise<void> {
  const { origin, a } = await publishedRun();
  const message = origin.bare.git('log', '-1', '--format=%B', fences(origin)[0]);
  a.write({ '.git/fence-trailer.json': `${message.split('Coppice-Run: ')[1]}\n` });
}

async function copyCheckpointTrailer(): Promise<void> {
  const repo = makeRepo(FILES).write({ 'mine.txt': 'dirty\n' });
  const run = await startRun(repo, { branch: 'checkpointed' });
  await run.writeSidecar('brief.md', 'The task\n');
  await run.writeSidecarBlock('AGENTS.md', 'From the engine');
  run.tree.git('add', '-f', 'brief.md');
  stopInRebase(repo, run.tree);
  const { ref } = await run.checkpoint({ label: 'in a rebase' });
  const trailer = repo.git('log', '-1', '--format=%(trailers:key=Coppice-Checkpoint,valueonly)', ref);
  repo.write({ '.git/checkpoint-trailer.json': `${trailer.trim()}\n` });
}

async function releaseSandboxedRun(): Promise<void> {
  const run = await startRun(makeRepo(), { branch: 'sandboxed', sandbox: true });
  await run.exec('git', ['commit', '--allow-empty', '-m', 'In the sandbox']);
  await run.release();
}

async function startSampleRun(repo: Repo) {
  const run = await startRun(repo, { branch: 'sample', command: 'my-agent' });
  await run.writeSidecar('brief.md', 'The task\n');
  await run.writeSidecar('.agent_context/notes.md', 'Notes\n');
  await run.writeSidecarBlock('AGENTS.md', 'From the engine');
  return run;
}

function keep(name: string, text: string, repo: Repo): void {
  const file = join(SAMPLES, name);
  if (existsSync(file)) return;
  const general = placeholdersFor(repo)
    .reduce((result, [placeholder, value]) => result.replaceAll(value, placeholder), text)
    .replace(/"(host|boot|pidSpace|started)": ".*"/g, '"$1": "{$1}"')
    .replace(/"pid": \d+/g, '"pid": 4242');
  writeFileSync(file, general);
}
