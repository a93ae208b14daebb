import { describe, expect, test } from 'vitest';
import { failureOf, findProgram, makeRepo, startRun } from '../../../../fixtures/index.ts';
import { provider } from '../../../../fixtures/worktrees.ts';

/** A project whose test needs a package from a sibling folder, and an ignored file. */
function makeProject() {
  const manifest = { name: 'app', dependencies: { lib: 'file:../lib' }, scripts: { test: 'node test.js' } };
  return makeRepo({
    '.gitignore': 'node_modules/\n.env\n',
    '.npmrc': 'offline=true\naudit=false\nupdate-notifier=false\n',
    'package.json': JSON.stringify(manifest),
    'test.js': 'console.log(require("lib"), require("fs").readFileSync(".env", "utf8"))',
  }).write({
    '.env': 'KEY',
    '../lib/package.json': '{ "name": "lib", "version": "1.0.0" }',
    '../lib/index.js': 'module.exports = "found"',
  });
}

test('a run without settings says once what did not come along', async () => {
  const repo = makeProject();
  expect((await startRun(repo)).warnings).toEqual([
    expect.stringMatching(/\.env, node_modules, \.\.\/lib\. `coppice init`/),
  ]);
  expect((await startRun(repo, { branch: 'next' })).warnings).toEqual([]);
});

test.skipIf(!findProgram('npm'))("after init, each run is ready for the project's tests", async () => {
  // The suite may itself have been started by npm.
  for (const name of Object.keys(process.env)) if (/^npm_/i.test(name)) delete process.env[name];
  const repo = makeProject();
  await provider().init({ repo: repo.path });
  for (const installed of ['ran', 'cached']) {
    const run = await startRun(repo, { branch: installed });
    expect([run.installed, (await run.exec('node', ['test.js'])).stdout]).toEqual([installed, 'found KEY\n']);
  }
});

describe('the setting siblings', () => {
  test('is in place for the install that warm runs', async () => {
    const install = 'install: { run: cp ../lib/index.js .env, inputs: [../lib/index.js] }';
    const repo = makeProject().write({ '.coppice.yaml': `siblings: [../lib]\n${install}` });
    await provider().warm({ repo: repo.path, count: 0 });
    expect((await startRun(repo)).installed).toBe('cached');
  });

  test.for(['', 'path: .worktrees'])('makes a path resolve, also for a run inside a run, with "%s"', async (more) => {
    const repo = makeProject().write({ '.coppice.yaml': `siblings: [../lib]\n${more}` });
    const outer = await startRun(repo);
    const inner = await startRun(outer, { branch: 'inner' });
    for (const run of [inner, outer]) {
      expect([run.warnings, run.tree.read('../lib/index.js')]).toEqual([[], 'module.exports = "found"']);
      await run.discard();
    }
    await provider().prune({ repo: repo.path });
    expect((await provider().doctor({ repo: repo.path })).findings).toEqual([]);
    expect([repo.read('../lib/index.js'), repo.status()]).toEqual(['module.exports = "found"', ['?? .coppice.yaml']]);
  });

  test('warns of a folder that is not there, and refuses one that lies further up', async () => {
    const repo = makeRepo({ '.coppice.yaml': 'siblings: [../gone]\n' });
    expect((await startRun(repo)).warnings).toEqual([expect.stringMatching(/\.\.\/gone, in siblings, is not linked/)]);
    repo.write({ '.coppice.yaml': 'siblings: [../../far]\n' });
    expect((await failureOf(startRun(repo, { branch: 'next' }))).message).toContain('right beside the checkout');
  });
});
