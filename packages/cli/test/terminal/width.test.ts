import { expect, test } from 'vitest';
import { clipEnd, clipMiddle, wrap } from '../../src/terminal/width.ts';

test('text is clipped and wrapped by the columns that it takes, and no letter is split or changed', () => {
  expect(clipEnd('日本語の名前', 6)).toBe('日本…');
  expect(clipMiddle('👩‍👩‍👧-long-name-😀', 5)).toBe('👩‍👩‍👧…😀');
  expect(wrap('日本語 ab cd abcdefghijkl', 8)).toEqual(['日本語', 'ab cd', 'abc…ijkl']);
  expect(wrap('/cafe\u0301', 8)).toEqual(['/cafe\u0301']);
});
