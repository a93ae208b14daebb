import { rmSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { makeRepo } from '../../../fixtures/repo.ts';
import { freshPath } from '../../../fixtures/test-home.ts';
import { diffIndexes, listFiles, listIndex, setEntries } from '../src/index.ts';
import { listIndexPaths } from '../src/index-file.ts';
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

test.for(['sha1 2', 'sha1 4', 'sha256 2', 'sha256 4'])('odd entries are read as git reads them: %s', async (form) => {
  const [hash, version] = form.split(' ');
  const repo = makeRepo(null);
  rmSync(repo.file('.git'), { recursive: true });
  repo.git('init', '-q', `--object-format=${hash}`);
  repo.write({ one: '1', 'new/er/file': '2' });
  const oid = repo.git('hash-object', '-w', 'one').trim();
  const long = `${'folder/'.repeat(600)}name`;
  const write = async (...paths: string[]) => {
    const git = { ...gitAt(repo), indexFile: freshPath() };
    const input = Buffer.from(paths.map((path) => `100644 ${oid}\t${path}\0`).join(''), 'latin1');
    await runGit(git, ['update-index', '--index-version', version, '-z', '--index-info'], { input });
    return git;
  };
  const [from, to] = [await write('one', long), await write('one', `${long}r`, '\xff/\xe9')];

  await setEntries(from, diffIndexes(from.indexFile, to.indexFile, oid));
  expect(await listIndexPaths(from)).toEqual(await listIndexPaths(to));

  for (const command of ['add -N new', 'update-index --skip-worktree one', 'update-index --split-index']) {
    await runGit(to, command.split(' '));
    const { empty, untracked, complained, ...listing } = await listFiles(to, { untracked: false });
    expect(await listIndex(to, oid)).toMatchObject(listing);
    expect(diffIndexes(from.indexFile, to.indexFile, oid)).toBeUndefined();
  }
});
