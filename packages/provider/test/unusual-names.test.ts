import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { makeRepo, readFiles } from '../../../fixtures/index.ts';
import { delivered, expectRoundTrip, provider } from '../../../fixtures/worktrees.ts';

const NAMES = [
  ...['with space', ' lead', 'trail ', '-rf', '--', 'new\nline', 'tab\there', 'cr\r', 'quote"', "it's", 'back\\slash'],
  ...[
    '*',
    '[a]',
    '?',
    ':(top)x',
    ':!x',
    '#hash',
    '!bang',
    '$(x)',
    '\x1b[31m',
    'é',
    '日本語',
    '😀',
    '...',
    'HEAD',
    'main',
  ],
  ...['__proto__', 'x'.repeat(240)],
];

test('any file name is replayed, delivered, deleted and moved to the trash', async () => {
  const files = (folder: string, text: string | null) => Object.fromEntries(NAMES.map((name) => [folder + name, text]));
  const repo = makeRepo({ ...files('', 'old'), ...files('doomed/', 'old'), '.gitignore': '*.log\n' });
  await expectRoundTrip(repo.write({ ...files('', 'edited'), ...files('untracked/', 'new') }));

  const { trash, ...outcome } = await delivered(repo, 'more', (tree) => {
    tree.write({ ...files('', 'by the run'), ...files('doomed/', null), ...files('added/', 'new') });
    tree.write(Object.fromEntries(NAMES.map((name) => [`${name}.log`, 'log'])));
  });

  const expected = ['', 'doomed/', 'added/'].flatMap((folder) => NAMES.map((name) => folder + name));
  expect(outcome.files.map(({ path }) => path).sort()).toEqual(expected.sort());
  expect(Object.keys(readFiles(trash?.path ?? ''))).toHaveLength(NAMES.length);
});

// macOS refuses such names.
test.runIf(process.platform === 'linux')('file names that are not UTF-8 keep their bytes', async () => {
  const put = (top: string, name: string): void => {
    const folder = Buffer.concat([Buffer.from(top), Buffer.from('/d\xff', 'latin1')]);
    mkdirSync(folder, { recursive: true });
    writeFileSync(Buffer.concat([folder, Buffer.from(`/${name}`, 'latin1')]), name);
  };
  const repo = makeRepo({ '.gitignore': '*.log\n' });
  put(repo.path, 'user\xe9');
  symlinkSync(Buffer.from('d\xff', 'latin1'), repo.file('link'));
  await expectRoundTrip(repo);

  const { trash } = await delivered(repo, 'more', (tree) =>
    ['run\xfe', 'out\xfd.log'].map((name) => put(tree.path, name)),
  );

  expect(repo.git('ls-tree', '-r', '--name-only', 'more')).toContain('"d\\377/run\\376"');
  expect(Object.keys(readFiles(trash?.path ?? ''))).toEqual(['d\xff/out\xfd.log']);
});

test.each([
  'ünï/日本語/-b/HEAD/a@b/#1+%s{a}!/x$(id);`y`&|<>\'"/a\u00a0b\u2028c',
  ...['a.txt', 'refs/heads/x', 'origin/main', 'v1', 'x'.repeat(250)],
])('the branch name %j works from create to prune', async (branch) => {
  const repo = makeRepo();
  repo.git('tag', 'v1');
  const outcome = await delivered(repo, branch, (tree) => [
    tree.commit({ 'one.txt': '1' }),
    tree.write({ 'two.txt': '2' }),
  ]);
  expect(outcome).toMatchObject({ branch, warnings: [], files: [{}, {}] });
  repo.git('merge', '-q', `refs/heads/${branch}`);

  expect((await provider().prune({ repo: repo.path, merged: true })).removed).toMatchObject([{ branch }]);
  expect(repo.branches()).toEqual(['main']);
});
