import { expect, test } from 'vitest';
import { makeRepo } from '../../../fixtures/repo.ts';
import { readStatus } from '../src/index.ts';
import { gitAt } from './helpers.ts';

test("each kind of change is read with its exact name, whatever the user's config hides", async () => {
  const repo = makeRepo({ 'two words': 'a\n', gone: 'g\n' });
  repo.git('config', 'status.showUntrackedFiles', 'no');
  repo.write({ süß: 's\n' }).git('add', '-A');
  repo.write({ 'two words': 'edited\n', gone: null, 'new/"line\nbreak"': 'n\n' });

  expect(await readStatus(gitAt(repo))).toMatchObject({
    head: repo.rev('HEAD'),
    modified: ['two words'],
    deleted: ['gone'],
    staged: ['süß'],
    untracked: ['new/"line\nbreak"'],
  });
});
