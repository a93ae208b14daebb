import { expect, test } from 'vitest';
import { runExamples } from './examples.ts';

test('the examples of api.md type-check and run', async () => {
  const repo = await runExamples('docs/api.md');

  expect(repo.branches()).toEqual(['fix/issue-123', 'main']);
  expect(repo.changed('fix/issue-123~', 'fix/issue-123')).toEqual(['fix.txt']);
  expect(repo.read('FAQ.md')).toBe('# Questions\n');
});

test('the examples of cli.md run', async () => {
  const repo = await runExamples('docs/cli.md');

  expect(repo.read('fix.txt')).toBe('fixed\n');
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
