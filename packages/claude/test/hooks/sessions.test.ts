// Whole sessions. Each runs with a stand-in that drives the hooks by their stdin, and with CLAUDE_BIN if that is set.
import { randomUUID } from 'node:crypto';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { WorktreeProvider } from 'coppice';
import { install } from 'coppice/claude';
import { describe, expect, test } from 'vitest';
import {
  bash,
  CLAUDE_BIN,
  enterWorktree,
  isolated,
  messageSubagent,
  removeWorktree,
  startClaude,
  subagent,
} from '../../../../fixtures/claude.ts';
import { Barrier, freshPath, inside, isAlive, killAll, makeRepo, testHome } from '../../../../fixtures/index.ts';
import { Origin } from '../../../../fixtures/remotes.ts';

const SECRET = `it's "$(odd)" \`text\`\nin two lines`;
const SETTINGS = { ports: ['PORT'], env: { SECRET: SECRET.replace('$', '$$$$') }, deny: ['gh'], pool: { size: 0 } };

async function makeProject(settings = {}) {
  const repo = makeRepo({
    'a.txt': 'a\n',
    '.gitignore': '.env\nnode_modules\n*.log\n',
    '.worktreeinclude': '.env\n',
    '.coppice.yaml': JSON.stringify({ ...SETTINGS, ...settings }),
  });
  await install({ repo: repo.path });
  return repo;
}

const list = (repo) => new WorktreeProvider().list({ repo: repo.path });
const states = async (repo) => (await list(repo)).map(({ branch, state }) => `${branch} ${state}`);

/** A step that writes down what a shell command prints. */
function probe(command = 'echo "$PWD $COPPICE_BRANCH $PORT"') {
  const file = freshPath('seen');
  return Object.assign(bash(`{ ${command}; } > '${file}'`), { read: () => readFileSync(file, 'utf8').trimEnd() });
}

describe.for([
  ['by stdin', false],
  ['with CLAUDE_BIN', true],
])('%s', ([, isReal]) => {
  const it = test.skipIf(isReal && !CLAUDE_BIN);
  const begin = (repo, flags, ...calls) => startClaude(isReal, repo, flags, calls);
  const claude = async (repo, flags, ...calls) =>
    expect(await begin(repo, flags, ...calls).done).toMatchObject({ status: 0, stderr: '' });

  it("the agent gets the user's work, copied files, dependencies and variables, and its work lands", async () => {
    const run = 'echo installing; mkdir -p node_modules; echo dep > node_modules/dep';
    const repo = (await makeProject({ install: { run, inputs: ['.gitignore'] } })).write({
      'a.txt': 'dirty\n',
      '.env': 'KEY=1\n',
    });
    const files = probe('cat a.txt .env node_modules/dep; git ls-files .claude');
    const [secret, port, guard] = ['echo "$SECRET"', 'echo $PORT', 'gh || echo blocked'].map(probe);

    await claude(repo, ['--worktree', 'fix'], files, secret, port, guard, bash('echo new > new.txt'));

    expect([files, secret, guard].map((step) => step.read())).toEqual(['dirty\nKEY=1\ndep', SECRET, 'blocked']);
    expect(Number(port.read())).toBeGreaterThan(1024);
    expect(await states(repo)).toEqual(['worktree-fix idle']);
    const provider = new WorktreeProvider();
    expect((await provider.status({ repo: repo.path })).runs).toMatchObject([
      { branch: 'worktree-fix', command: 'claude' },
    ]);
    expect((await provider.land('worktree-fix', { repo: repo.path })).skipped).toEqual([]);
    expect([repo.changed('main~', 'main'), repo.status()]).toEqual([['new.txt'], [' M a.txt']]);
  });

  it('a second agent is refused while the first lives, and goes on with its work once that is killed', async () => {
    const [repo, barrier, session] = [await makeProject(), new Barrier(), randomUUID()];
    const first = begin(
      repo,
      ['--worktree', 'x', '--session-id', session],
      bash(`echo one > one.txt; ${barrier.script}`),
    );
    const [leftover] = await barrier.reached();

    const second = await begin(repo, ['--worktree', 'x']).done;
    const resumed = await begin(repo, ['--resume', session], bash('touch intruder')).done;

    const reason = new RegExp(`worktree-x is held by .*${first.pid}`);
    expect(second).toMatchObject({ status: 1, stderr: expect.stringMatching(reason) });
    expect(resumed.stdout + resumed.stderr).toMatch(reason);
    expect(await states(repo)).toEqual(['worktree-x held']);

    await killAll(first.pid);
    expect((await new WorktreeProvider().prune({ repo: repo.path })).kept).toContainEqual(
      expect.objectContaining({ branch: 'worktree-x', reason: 'abandoned, with 1 uncommitted change' }),
    );
    const seen = probe('git status --short');
    await claude(repo, ['--worktree', 'x'], seen);
    expect(seen.read()).toBe('?? one.txt');
    // Without root each real agent is in a user namespace of its own, which hides the other's processes.
    if (!isReal || process.getuid() === 0) expect(isAlive(leftover)).toBe(false);
    expect(readdirSync(join(testHome().coppiceHome, 'claude'))).toEqual([]);
  });

  it('a removal delivers the work and ends its servers, and the agent goes on without its variables', async () => {
    const [repo, during, after] = [await makeProject(), probe(), probe()];
    const server = probe('sleep 600 >/dev/null 2>&1 & echo $!');

    await claude(repo, [], enterWorktree('x'), during, server, bash('echo new > new.txt'), removeWorktree(), after);

    expect(during.read()).toMatch(/ worktree-x \d+$/);
    expect([after.read(), isAlive(Number(server.read()))]).toEqual([repo.path, false]);
    expect([repo.changed('main', 'worktree-x'), repo.worktrees(), repo.status()]).toEqual([['new.txt'], [], []]);
  });

  it('isolated subagents get their own worktrees and ports, which are released as they stop', async () => {
    const [repo, barrier] = [await makeProject(), new Barrier()];
    const [parent, child, plain] = [probe(), probe(), probe()];
    const calls = [
      parent,
      isolated(child, bash('echo new > new.txt')),
      isolated(),
      subagent([plain]),
      bash(barrier.script),
    ];
    const agent = begin(repo, ['--worktree', 'x'], ...calls);
    await barrier.reached();

    const [[, , parentPort], [path, branch, port]] = [parent, child].map((step) => step.read().split(' '));
    expect(port).toMatch(/^\d+$/);
    expect(port).not.toBe(parentPort);
    expect(plain.read()).toBe(parent.read());
    expect(await states(repo)).toEqual(['worktree-x held', `${branch} idle`, expect.stringMatching(/-agent-.* idle/)]);

    barrier.open();
    expect(await agent.done).toMatchObject({ status: 0, stderr: '' });
    expect([inside({ path }).status(), repo.branches()]).toEqual([['?? new.txt'], ['main', branch, 'worktree-x']]);
    for (const next of [branch, 'worktree-x'])
      expect((await new WorktreeProvider().land(next, { repo: repo.path })).skipped).toEqual([]);
    expect(repo.show('main', 'new.txt')).toBe('new\n');
  });

  it('a subagent that is sent a message holds its worktree again', async () => {
    const [repo, barrier, seen] = [await makeProject(), new Barrier(), probe()];
    const agent = begin(repo, [], isolated(), messageSubagent(seen, bash(barrier.script)));
    await barrier.reached();

    const [{ path, branch, holder }] = await list(repo);
    expect(seen.read().split(' ')).toEqual([path, branch, expect.stringMatching(/^\d+$/)]);
    expect(holder.pid).toBe(agent.pid);
    barrier.open();
    await agent.done;
    expect(repo.worktrees()).toEqual([]);
  });

  it('a worktree with no work goes at the exit, and resuming makes it again and later finds its work', async () => {
    const [repo, session] = [(await makeProject()).write({ 'a.txt': 'dirty\n' }), randomUUID()];
    const [first, named, second, third] = [
      probe('pwd'),
      probe('pwd'),
      probe('pwd'),
      probe('cat new.txt; echo "$PORT"'),
    ];

    await claude(repo, ['--worktree', 'x', '--session-id', session], first);
    expect([existsSync(first.read()), repo.branches()]).toEqual([false, ['main']]);
    await claude(repo, ['--worktree', 'x', '--resume', session], named);
    await claude(repo, ['--resume', session], second, bash('echo new > new.txt'));
    await claude(repo, ['--resume', session], third);

    expect([named.read(), second.read()]).toEqual([first.read(), first.read()]);
    expect(third.read()).toMatch(/^new\n\d+$/);
    expect([await states(repo), repo.status()]).toEqual([['worktree-x idle'], [' M a.txt']]);
  });

  it('a pull request that is named by its number is fetched', async () => {
    const origin = new Origin({ 'a.txt': 'a\n' });
    const author = origin.clone();
    author.commit({ 'a.txt': 'proposed\n' });
    author.git('push', '-q', 'origin', 'HEAD:refs/pull/12/head');
    const [repo, seen] = [origin.clone(), probe('cat a.txt')];
    await install({ user: true, repo: repo.path });

    await claude(repo, ['--worktree', '#12'], seen);

    expect(seen.read()).toBe('proposed');
  });
});
