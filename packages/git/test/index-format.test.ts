import { expect, test } from 'vitest';
import { makeRepo } from '../../../fixtures/repo.ts';
import { readIndexFile } from '../src/index.ts';

const NAMES = ['a', 'flagged', `${'long'.repeat(50)}/x`, 'mod', 'mode', 'z', 'é', '\uff5e', '😀'];

test.each(['2', '4'])('an index of version %s gives all its entries, or those of one kind', (version) => {
  const repo = makeRepo(Object.fromEntries(NAMES.map((name) => [name, name])));
  repo.git('update-index', '--index-version', version);
  repo.git('update-index', '--skip-worktree', 'flagged');
  repo.git('update-index', '--chmod=+x', 'mode');
  const list = (kinds) =>
    readIndexFile(repo.file('.git/index'), repo.rev('HEAD'), kinds).entries.map(({ path }) => path);

  expect([list(), list(['executable'])]).toEqual([NAMES, ['mode']]);
});
