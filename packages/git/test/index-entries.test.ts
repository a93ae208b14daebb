import fc from 'fast-check';
import { expect, test } from 'vitest';
import { makeRepo } from '../../../fixtures/repo.ts';
import { freshPath } from '../../../fixtures/test-home.ts';
import { diffIndexes, listFiles, listIndex, setEntries } from '../src/index.ts';
import { runGit } from '../src/run.ts';
import { gitAt } from './helpers.ts';

const NAMES = ['a', 'ab', 'd.x', 'd/a', 'd/e/f/g', 'd/z', 'e/a', 'ee/a', `${'long'.repeat(20)}/x`, 'z', 'é/é'];

test("what is read from an index's bytes is what git says", async () => {
  const repo = makeRepo({ one: '1', two: '2' });
  const [one, two] = [repo.rev('HEAD:one'), repo.rev('HEAD:two')];
  const content = fc.constantFrom(undefined, `100644 ${one}`, `100644 ${one}`, `100644 ${two}`, `100755 ${one}`);
  const index = fc.tuple(fc.constantFrom('2', '2', '4'), fc.tuple(...NAMES.map(() => content)));
  const write = async ([version, contents]) => {
    const git = { ...gitAt(repo), indexFile: freshPath() };
    const input = NAMES.flatMap((name, at) => (contents[at] ? `${contents[at]}\t${name}\0` : [])).join('');
    await runGit(git, ['update-index', '--index-version', version, '-z', '--index-info'], { input });
    return git;
  };
  const list = async (git) => (await runGit(git, ['ls-files', '--stage'])).stdout.toString();

  const property = fc.asyncProperty(index, index, async (before, after) => {
    const [from, to] = [await write(before), await write(after)];
    const edits = diffIndexes(from.indexFile, to.indexFile, one);
    await setEntries(from, edits);

    expect(edits).toHaveLength(NAMES.filter((_name, at) => before[1][at] !== after[1][at]).length);
    expect(await list(from)).toBe(await list(to));
    const { size, folders } = await listFiles(to, { untracked: false });
    expect(await listIndex(to, one)).toMatchObject({ size, folders });
  });

  await fc.assert(property, { seed: 20_261_226, numRuns: 20 });
});
