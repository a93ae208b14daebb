// Takes one clone through every command, in a state that fills as many fields of the JSON as it can.
import { rmSync } from 'node:fs';
import { WorktreeProvider } from 'coppice';
import { expect } from 'vitest';
import { useArchon, workflow } from '../../fixtures/archon.ts';
import { coppiceJson, inside, startRun } from '../../fixtures/index.ts';
import { Origin } from '../../fixtures/remotes.ts';

export async function collectDocuments(): Promise<{ label: string; json: unknown }[]> {
  // A run's own variables would follow these.
  for (const name of ['TMP', 'TEMP']) delete process.env[name];
  useArchon();
  const workflows = { ...workflow('job', ['approval']), ...workflow('short', ['touch job.txt']) };
  const files = { 'a.txt': 'a\n', 'old.txt': 'old\n', '.gitignore': '*.log\n', ...workflows };
  const repo = new Origin(files).clone().write({ 'a.txt': 'dirty\n' });
  const documents = [];
  const show = async (label: string, status: number, ...args: string[]) => {
    const ended = await coppiceJson(repo, ...args);
    expect(ended, args.join(' ')).toMatchObject({ status });
    documents.push({ label, json: ended.json });
    return ended.json;
  };
  const succeed = (command: string, ...args: string[]) => show(command, 0, command, ...args);
  const work = 'mv old.txt new.txt; echo more > more.txt; touch out.log; gh auth; true';

  await succeed('warm', '--count', '1');
  await succeed('list');
  const held = await succeed('create', '-b', 'held', '--port', 'PORT', '--deny', 'gh');
  await show('whoami', 0, 'whoami', '--cwd', held.path);
  await succeed('path', 'held');
  await succeed('exec', 'held', '--', 'true');
  await show('failure', 75, 'create', '-b', 'held');
  await succeed('run', '-b', 'done', '--deny', 'gh', '--', 'sh', '-c', work);
  await succeed('run', '-b', 'kept', '--keep', '--', 'touch', 'kept.txt');
  await succeed('run', '--no-replay', '--', 'true');
  await show('run --background', 0, 'run', '--background', '-b', 'quiet', '--no-replay', '--', 'echo', 'hello');
  for (const command of ['wait', 'logs', 'stop']) await succeed(command, 'quiet');
  const live = await startRun(repo, { branch: 'live' });
  await succeed('list');
  live.tree.write({ 'more.txt': 'other\n' });
  await succeed('status');
  live.tree.write({ 'more.txt': null });
  await show('list --delivered', 0, 'list', '--delivered');
  await succeed('diff', 'done');
  await succeed('diff', 'done', '--stat');
  await succeed('renew', 'held');
  await succeed('release', 'held');
  inside(held).write({ 'undone.txt': 'undone\n' });
  await succeed('checkpoint', 'held', '--label', 'first');
  inside(held).write({ 'undone.txt': null });
  await succeed('restore', 'held');
  await succeed('restore', 'held');
  await succeed('checkpoint', 'held');
  await show('checkpoint --list', 0, 'checkpoint', 'held', '--list');

  inside(held).write({ 'held.txt': 'held\n', 'out.log': '' });
  await show('failure', 1, 'finalize', 'held', '--push');
  await succeed('finalize', 'held', '--without-baseline', '--push');
  live.tree.write({ 'live.txt': 'live\n', 'out.log': '' });
  await succeed('finalize', 'live', '--run-id', live.runId);
  inside({ path: await new WorktreeProvider().path('kept', { repo: repo.path }) }).write({ 'out.log': '' });
  await succeed('sync', 'kept', '--no-replay');
  await succeed('sync', 'done');
  await succeed('discard', 'kept');
  await succeed('archon', 'workflow', 'run', 'job', '--branch', 'job');
  await succeed('archon', 'workflow', 'run', 'short', '--branch', 'short');
  await succeed('apply', 'done');
  repo.write({ 'live.txt': 'mine\n' });
  await show('failure', 1, 'apply', 'live');

  for (const branch of ['good', 'bad']) await succeed('run', '-b', branch, '--no-replay', '--', 'touch', branch);
  await show('land', 1, 'land', 'good', 'bad', 'live', '--check', 'echo checked; test ! -e bad');

  await succeed('run', '-b', 'moved', '--no-replay', '--keep', '--', 'touch', 'moved.txt');
  await succeed('checkpoint', 'moved', '--label', 'first', '--push');
  await show('list --published', 0, 'list', '--published');
  await succeed('create', '-b', 'moved', '--take-over', 'origin');

  await (await startRun(repo, { branch: 'idle', replay: false })).release();
  const lost = await startRun(repo, { branch: 'lost', replay: false });
  await lost.release();
  rmSync(lost.path, { recursive: true });
  await show('doctor', 1, 'doctor');
  await succeed('prune');
  repo.write({ 'go.mod': 'module example\n' });
  await succeed('init');
  await succeed('claude', 'install');
  await succeed('claude', 'uninstall');
  await succeed('lock', 'name', '--', 'true');
  await succeed('completion', 'bash');
  await show('failure', 2, 'no-such-command');
  return documents;
}
