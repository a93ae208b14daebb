import { join, posix, win32 } from 'node:path';
import { printable } from '@coppice/core';
import { type Config, type Matcher, matcherFor, readTextFile } from '@coppice/store';

/** Which of the source's ignored files are copied. */
export interface CopyRules {
  matches: Matcher;
  /** Whether a folder that does not match as a whole is worth looking into. `repositories` count as caches do. */
  mayHoldMatch(folder: string, repositories: ReadonlySet<string>): boolean;
}

/** Undefined if nothing is to be copied. */
export function readCopyRules(top: string, config: Config, warnings: string[]): CopyRules | undefined {
  const lines = readTextFile(join(top, '.worktreeinclude'))?.split('\n') ?? [];
  const patterns = [
    ...lines.filter((line) => line.trim() !== '' && !line.startsWith('#')),
    ...config.copyFiles.flatMap((entry) => toPatterns(entry, warnings)),
  ];
  const stepsOfEach = patterns.filter((pattern) => !pattern.startsWith('!')).map(toSteps);
  if (stepsOfEach.length === 0) return undefined;
  const isCache = matcherFor(config.caches);
  return {
    matches: matcherFor(patterns),
    mayHoldMatch: (folder, repositories) =>
      stepsOfEach.some((steps) =>
        leadsInto(steps, folder.split('/').slice(0, -1), (path) => isCache(path) || repositories.has(path)),
      ),
  };
}

/** An entry of `copyFiles` is a path from the top. It is tried as it stands and as a pattern. */
function toPatterns(entry: string, warnings: string[]): string[] {
  const path = posix.normalize(entry);
  if (win32.isAbsolute(path) || /^(\.\.|~)(\/|$)/.test(path)) {
    warnings.push(`${printable(entry)}, in copyFiles, lies outside the checkout and was not copied.`);
    return [];
  }
  return /^\.\/?$/.test(path) ? ['/*'] : [`/${path}`, `/${path.replace(/[\\*?[ ]/g, '\\$&')}`];
}

/** A test for each step of a pattern. Null stands for any number of folders. */
type Steps = (Matcher | null)[];

function toSteps(pattern: string): Steps {
  const parts = pattern.trimEnd().replace(/\/$/, '').split('/');
  const anchored = parts.length > 1 ? parts.filter(Boolean) : ['**', ...parts];
  return anchored.map((step) => (step === '**' ? null : matcherFor([`/${step}`])));
}

/** A pattern reaches into a cache, such as `node_modules`, only through a step of its own, and not by `**`. */
function leadsInto(steps: Steps, names: readonly string[], isCache: Matcher, depth = 0): boolean {
  const [step, ...rest] = steps;
  if (step === undefined) return false;
  if (depth === names.length) return true;
  if (step) return step(names[depth] ?? '') && leadsInto(rest, names, isCache, depth + 1);
  const isCacheAt = (end: number): boolean => end > 0 && isCache(`${names.slice(0, end).join('/')}/`);
  const entersCache = isCacheAt(depth + 1) && !isCacheAt(depth);
  return leadsInto(rest, names, isCache, depth) || (!entersCache && leadsInto(steps, names, isCache, depth + 1));
}
