import { expect, test } from 'vitest';
import { runExamples } from './examples.ts';

test("the README's commands land a run, and its engine type-checks and runs", async () => {
  const repo = await runExamples('README.md', { skip: /npm install/, agent: 'echo fixed > login.js' });

  expect(repo.changed('main~', 'main')).toEqual(['login.js']);
  expect(repo.git('log', '-1', '--format=%s', 'main')).not.toContain('Work of run');
  expect(repo.branches()).toEqual(['fix/issue-123', 'main']);
});

test('the day that the guide describes goes as it says', async () => {
  const repo = await runExamples('docs/guide.md', {
    agent: `test -e .env
      case "$1" in
        Fix*) echo "$1" > auth.js ;;
        Write*) echo '# Questions' > FAQ.md ;;
        Settle*) grep '^Fix' auth.js > both && mv both auth.js ;;
      esac`,
  });

  expect(repo.show('origin/main', 'auth.js')).toBe('Fix the login bug\nFix the logout bug\n');
  expect(repo.changed('main~3', 'main')).toEqual(['FAQ.md', 'auth.js']);
  expect([repo.branches(), repo.status()]).toEqual([['main'], [' M a.txt', '?? .coppice.yaml']]);
});

test('the example of checkpoints.md takes back a bad turn, and forks the good one', async () => {
  const repo = await runExamples('docs/checkpoints.md');

  expect(repo.show('fix-again', 'fix.txt')).toBe('good\nmore\n');
});

test('the run of moving.md is finished in the other clone', async () => {
  const repo = await runExamples('docs/moving.md');

  repo.git('fetch', '-q');
  expect(repo.show('origin/fix', 'fix.txt')).toBe('half\ndone\n');
});

test('the run of background.md prints what it shows', async () => {
  const repo = await runExamples('docs/background.md', { before: (_, source) => source.write({ '.env': null }) });

  expect(repo.show('fix/a', 'b.txt')).toBe('fixed\n');
});

test('the examples of api.md type-check and run', async () => {
  const repo = await runExamples('docs/api.md');

  expect(repo.branches()).toEqual(['main']);
  expect(repo.read('FAQ.md')).toBe('# Questions\n');
});

test('the engine of engines.md type-checks, and delivers its run', async () => {
  const repo = await runExamples('docs/engines.md');

  expect(repo.show(repo.branches()[0], 'result.txt')).toBe('done\n');
});

test('the examples of cli.md run', async () => {
  const repo = await runExamples('docs/cli.md');

  expect(repo.changed('main', 'origin/docs/faq')).toEqual(['FAQ.md']);
});

test('the examples of errors.md type-check, and fail as shown', async () => {
  await runExamples('docs/errors.md');
});

test('the settings of settings.md take effect, and a misspelt one fails as shown', async () => {
  const repo = await runExamples('docs/settings.md', {
    agent: 'cat .env > seen.txt; echo "$DATABASE_URL" >> seen.txt',
    before: (code, source) =>
      code.includes('prots') && source.write({ '.coppice.yaml': 'deny: [gh]\n\nprots: [PORT]\n' }),
  });

  expect(repo.show(repo.branches()[0], 'seen.txt')).toMatch(/^KEY=1\npostgres:\/\/localhost:\d+\/app\n$/);
});
