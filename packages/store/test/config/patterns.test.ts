import { expect, test } from 'vitest';
import { makeRepo } from '../../../../fixtures/repo.ts';
import { matcherFor } from '../../src/index.ts';

const PATHS = ['a.log', 'B.LOG', 'keep.log', 'out/x', 'src/out/x', 'src/a.log', 'line\nbreak.log', 'lib/out'];

test.each([[['*.log', '!keep.log']], [['out/']], [['/out']], [['src/**/x']], [[]]])(
  'the patterns %j match what git would ignore',
  (patterns) => {
    const repo = makeRepo(null).write(Object.fromEntries(PATHS.map((path) => [path, ''])));
    repo.write({ '.git/info/exclude': patterns.join('\n') }).git('config', 'core.ignoreCase', 'false');

    const ignored = repo.lines('ls-files', '-z', '--others', '--ignored', '--exclude-standard');

    expect(PATHS.filter(matcherFor(patterns)).sort()).toEqual(ignored);
  },
);
