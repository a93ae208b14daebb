// Finds the dependencies that a manifest names by a path which leaves the checkout.
import { posix } from 'node:path';
import { listAllVersions, listTexts, parsePackage } from './node-packages.ts';
import { withoutComments } from './project.ts';

/** The manifests, and in each the lines that can name a dependency. */
const MANIFESTS: [name: RegExp, line: RegExp][] = [
  [/^(Cargo|pyproject)\.toml$/, /\bpath\s*=|\b(members|dependencies)\s*=|file:|^\s*["']/],
  [/^Gemfile$/, /\bpath\b/],
  [/^(go\.mod|go\.work|pnpm-workspace\.yaml|.*requirements.*\.txt)$/, /./],
];
const PATH =
  /(["'])(?:[^"']*?(?:file|link|portal):|-e )?((?:\.\/)?\.\.\/.*?)\1|(?<=^|[\s=:])((?:\.\/)?\.\.\/[^\s;,[\])]+)/g;

export function isManifest(path: string): boolean {
  const name = posix.basename(path);
  return name === 'package.json' || MANIFESTS.some(([pattern]) => pattern.test(name));
}

/** Paths from the top of the checkout, each starting with `../`. */
export function findOutsidePaths(manifest: string, text: string): string[] {
  const name = posix.basename(manifest);
  const paths = name === 'package.json' ? listInPackage(text) : listInLines(name, text);
  return paths
    .map((path) => posix.join(posix.dirname(manifest), path.replaceAll('\\', '/')).replace(/\/$/, ''))
    .filter((path) => path.startsWith('../'));
}

/** `../lib` for `../lib/packages/core`. Undefined if the path climbs higher, or starts with a pattern. */
export function siblingOf(path: string): string | undefined {
  return /^\.\.\/(?!\.\.(\/|$))[^/*]+(?=\/|$)/.exec(path)?.[0];
}

function listInPackage(text: string): string[] {
  const manifest = parsePackage(text) ?? {};
  return [...listAllVersions(manifest), ...listTexts(manifest.workspaces)].flatMap(
    (value) => /^(?:file:|link:|portal:|workspace:)?((?:\.\/)?\.\.[/\\].*)/.exec(value)?.[1] ?? [],
  );
}

function listInLines(name: string, text: string): string[] {
  const [, isWanted] = MANIFESTS.find(([pattern]) => pattern.test(name)) ?? [];
  const lines = withoutComments(text)
    .split('\n')
    .filter((line) => isWanted?.test(line));
  return lines.flatMap((line) => Array.from(line.matchAll(PATH), ([, , quoted, bare]) => quoted ?? bare ?? ''));
}
