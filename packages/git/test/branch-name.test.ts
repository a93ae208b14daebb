import { spawnSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { findBranchNameFault } from '../src/branch-name.ts';

test('a name is taken exactly when git takes it', () => {
  const parts = [
    'a',
    'a',
    'b',
    'é',
    '/',
    '/',
    '.',
    '.lock',
    '-',
    '@',
    '{',
    ' ',
    '\x7f',
    '\t',
    '~',
    '^',
    ':',
    '?',
    '*',
    '[',
    ']',
    '\\',
    '$',
    "'",
  ];
  const names = fc.array(fc.constantFrom(...parts), { maxLength: 4 }).map((chosen) => chosen.join(''));
  fc.assert(
    fc.property(names, (name) => {
      const gitTakesIt = spawnSync('git', ['check-ref-format', `refs/heads/${name}`]).status === 0;
      expect(findBranchNameFault(name) === undefined).toBe(gitTakesIt && !name.startsWith('-') && name !== '@');
    }),
    { seed: 1, numRuns: 250 },
  );
});
