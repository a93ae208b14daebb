import { expect, test } from 'vitest';
import { failureOf, freshPath, makeRepo, startRun, writeScript } from '../../../../fixtures/index.ts';
import { create, delivered } from '../../../../fixtures/worktrees.ts';

function makeFilteredRepo(key, command) {
  const repo = makeRepo({ '.gitattributes': 'conf filter=strip\n', conf: 'plain\n', other: 'other\n' });
  repo.git('config', `filter.strip.${key}`, command);
  return repo;
}

test('a filter that fails on a file which the run left alone does not stop the delivery', async () => {
  const repo = makeFilteredRepo('clean', 'false');

  await delivered(repo, 'work', (tree) => tree.write({ other: 'edited\n' }));

  expect(repo.show('work', 'other')).toBe('edited\n');
});

test('a filter process that offers no cleaning has not failed, and one that answers with an error has', async () => {
  const offering = (capability) => {
    const packets = ['git-filter-server', 'version=2', '', `capability=${capability}`, '', 'status=error', ''];
    const text = packets.map((line) => (line ? `${(line.length + 4).toString(16).padStart(4, '0')}${line}` : '0000'));
    const script = freshPath('filter');
    writeScript(script, `printf '${text.join('')}${text.slice(-2).join('').repeat(20)}'; cat >/dev/null`);
    return makeFilteredRepo('process', script);
  };
  const [smudging, cleaning] = [offering('smudge'), await startRun(offering('clean'))];

  await delivered(smudging, 'work', (tree) => tree.write({ conf: 'edited\n' }));
  cleaning.tree.write({ conf: 'edited\n' });

  expect(smudging.show('work', 'conf')).toBe('edited\n');
  expect((await failureOf(cleaning.finalize())).message).toContain('clean filter failed');
});

test('uncommitted work whose clean filter fails is not replayed unfiltered', async () => {
  const repo = makeFilteredRepo('clean', 'false').write({ conf: 'secret\n' });

  expect(await failureOf(create(repo))).toMatchObject({
    code: 'REPLAY_FAILED',
    message: expect.stringContaining('clean filter failed'),
  });
  expect(repo.refs('refs/heads')).toEqual(['refs/heads/main']);
});
