import { expect, test } from 'vitest';
import { makeRepo, startRun } from '../../../../fixtures/index.ts';

test.each([
  ['a hook', (repo, script) => repo.hook('post-checkout', script)],
  ['setup', (repo, script) => repo.commit({ '.coppice.yaml': JSON.stringify({ setup: [script] }) })],
])('a hard link to an outside file that %s made is named, unless it is in a cache', async (_who, arrange) => {
  const repo = makeRepo({ '.gitignore': '*.env\nnode_modules/\n', 'src/a.txt': 'a\n' });
  const theirs = repo.write({ 'user.env': 'PORT=1\n' }).file('user.env');
  const ownPair = 'touch one.env && ln one.env two.env';
  arrange(repo, `ln '${theirs}' src/.env && mkdir node_modules && ln '${theirs}' node_modules/x && ${ownPair}`);

  expect((await startRun(repo)).warnings).toEqual([expect.stringMatching(/^These links lead out .*: src\/\.env\.$/)]);
});
