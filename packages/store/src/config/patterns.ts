import ignore from 'ignore';

/** Takes a path relative to the top of a checkout. A folder's path ends in a slash. */
export type Matcher = (path: string) => boolean;

/** Patterns have gitignore syntax. */
export function matcherFor(patterns: readonly string[]): Matcher {
  if (patterns.length === 0) return () => false;
  const rules = ignore({ ignorecase: false, allowRelativePaths: true }).add(patterns);
  // The library's patterns do not reach across a line break, which a file name may hold.
  return (path) => rules.ignores(path.replace(/[\n\r\u2028\u2029]/g, '\ufffd'));
}
