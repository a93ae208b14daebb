// Shows the built command on a scratch repository, and removes that again.
import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';

const bin = resolve('dist/bin.cjs');
const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'coppice-demo-')));
const cwd = join(scratch, 'shop');
const outside = Object.entries(process.env).filter(([name]) => !/^(GIT_|COPPICE_|XDG_)/.test(name));
const env = { ...Object.fromEntries(outside), HOME: scratch, GIT_CONFIG_NOSYSTEM: '1', GIT_PAGER: 'cat' };
const RUN = ['run', '--branch', 'fix/issue-123', '--'];

// The stand-in agent waits for its stdin to close, so that the second run meets a live first one.
const AGENT = `const fs = require('node:fs');
console.log('agent: I see ' + fs.readFileSync('price.js', 'utf8').trim());
console.log('agent: and the note: ' + fs.readFileSync('TODO.md', 'utf8').trim());
fs.writeFileSync('price.test.js', 'assert.equal(price, 12);\\n');
console.log('agent: wrote price.test.js');
process.stdin.resume();
`;

try {
  makeRepository();
  heading('A checkout with uncommitted work');
  show('git', ['status', '--short']);

  heading('A run sees that work, in a worktree of its own');
  const first = await startRun();

  heading('A second run on the same branch is refused');
  show('coppice', [...RUN, 'node', 'agent.cjs'], 75);
  show('coppice', ['list']);

  heading('The first run ends, and its work is delivered');
  first.stdin.end();
  expectStatus((await once(first, 'close'))[0], 0);
  show('git', ['log', '--oneline', '--stat', 'main..fix/issue-123']);

  heading('The checkout is as it was');
  show('git', ['status', '--short']);
} finally {
  rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
}

function makeRepository() {
  const git = (...args) => execFileSync('git', args, { cwd, env });
  mkdirSync(cwd);
  writeFileSync(join(cwd, 'price.js'), 'export const price = 10;\n');
  writeFileSync(join(cwd, 'agent.cjs'), AGENT);
  git('init', '--quiet', '--initial-branch=main');
  git('add', '.');
  git('-c', 'user.name=Demo', '-c', 'user.email=demo@example.com', 'commit', '--quiet', '--message=Open the shop');
  writeFileSync(join(cwd, 'price.js'), 'export const price = 12;\n');
  writeFileSync(join(cwd, 'TODO.md'), 'Test the new price.\n');
}

function startRun() {
  const args = [...RUN, 'node', 'agent.cjs'];
  console.log(`$ coppice ${args.join(' ')}`);
  const child = spawn(process.execPath, [bin, ...args], { cwd, env, stdio: ['pipe', 'pipe', 1] });
  return new Promise((resolve, reject) => {
    let printed = '';
    child.on('close', () => reject(new Error('The run ended before the agent had done its work.')));
    child.stdout.on('data', (chunk) => {
      process.stdout.write(chunk);
      printed += chunk;
      if (printed.includes('wrote price.test.js\n')) resolve(child);
    });
  });
}

function show(program, args, expected = 0) {
  console.log(`$ ${program} ${args.join(' ')}`);
  const [file, ...words] = program === 'coppice' ? [process.execPath, bin, ...args] : [program, ...args];
  const { status } = spawnSync(file, words, { cwd, env, stdio: ['ignore', 1, 1] });
  if (status !== 0) console.log(`(exit status ${status})`);
  expectStatus(status, expected);
}

function expectStatus(status, expected) {
  if (status !== expected) throw new Error(`Expected exit status ${expected}, and got ${status}.`);
}

function heading(text) {
  console.log(`\n== ${text}`);
}
