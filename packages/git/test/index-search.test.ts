import { copyFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { makeRepo } from '../../../fixtures/repo.ts';
import { findEntry, listUnshared, readIndexFile } from '../src/index.ts';

const NAMES = ['a', 'edited', 'flagged', 'gone', `${'long'.repeat(50)}/x`, 'mode', 'z', 'é', '\uff5e', '😀'];

test.each(['2', '4'])('two indexes of version %s are compared entry by entry', (version) => {
  const repo = makeRepo(Object.fromEntries(NAMES.map((name) => [name, name])));
  const read = (name) => readIndexFile(repo.file(`.git/${name}`), repo.rev('HEAD'));
  repo.git('update-index', '--index-version', version);
  copyFileSync(repo.file('.git/index'), repo.file('.git/before'));
  repo.write({ added: 'new', edited: 'other', gone: null }).git('add', '--all');
  repo.git('update-index', '--skip-worktree', 'flagged');
  repo.git('update-index', '--chmod=+x', 'mode');
  const [before, after] = [read('before'), read('index')];
  const unshared = (since) => listUnshared(before, after, since).map(({ path }) => path);

  expect(unshared(Number.POSITIVE_INFINITY)).toEqual(['edited', 'flagged', 'gone', 'mode']);
  expect(unshared(0)).toEqual(NAMES);
  expect([...NAMES, 'absent'].map((name) => findEntry(before, name)?.path)).toEqual([...NAMES, undefined]);
});
