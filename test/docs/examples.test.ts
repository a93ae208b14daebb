import { expect, test } from 'vitest';
import { runExamples } from './examples.ts';

const PRICE_AGENT = `
const { readFileSync, writeFileSync } = require('node:fs');
console.log('agent: I see', readFileSync('price.js', 'utf8').trim());
console.log('agent: and the note:', readFileSync('TODO.md', 'utf8').trim());
writeFileSync('price.test.js', 'test();\\n');
console.log('agent: wrote price.test.js');
`;

test('the README shows what a run really prints, and its engine type-checks and runs', async () => {
  const repo = await runExamples('README.md', {
    skip: /npm install/,
    before: (code, source) => {
      if (!code.includes('agent.cjs')) return;
      source.commit({ 'agent.cjs': PRICE_AGENT, 'price.js': 'export const price = 10;\n' });
      source.write({ 'price.js': 'export const price = 12;\n', 'TODO.md': 'Test the new price.\n' });
    },
  });

  expect(repo.changed('fix/issue-123~2', 'fix/issue-123')).toEqual(['fix.txt', 'price.test.js']);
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
