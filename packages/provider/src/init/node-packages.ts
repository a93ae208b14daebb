// Reads package.json files, and finds the members of a workspace.
import { attempt, parentOf } from '@coppice/core';
import { matcherFor } from '@coppice/store';
import { ASIDE, type Folder, withoutComments } from './project.ts';

const DEPENDENCY_FIELDS = ['dependencies', 'devDependencies', 'optionalDependencies'];
const BRACES = /\{([^{}]*,[^{}]*)\}/;
const YAML_ITEM = /"([^"\n]*)"|'([^'\n]*)'|((?!-\s)(?:\{[^{}\s]*\}|[^\s"',[\]])+)/g;

export type Fields = Record<string, unknown>;
export type Package = [folder: string, manifest: Fields];

/** Undefined if it is not JSON. */
export function parsePackage(text: string): Fields | undefined {
  return attempt(() => ({ ...JSON.parse(text) }));
}

export function textAt(fields: unknown, key: string): string {
  const value = (fields as Fields | null | undefined)?.[key];
  return typeof value === 'string' ? value : '';
}

export function listDependencies(manifest: Fields): string[] {
  return [...DEPENDENCY_FIELDS, 'peerDependencies'].flatMap((field) => Object.keys(manifest[field] ?? {}));
}

/** What it asks for of each dependency, such as `^1.0.0` or `file:../lib`. */
export function listVersions(manifest: Fields): string[] {
  return DEPENDENCY_FIELDS.flatMap((field) => Object.values(manifest[field] ?? {})).map(String);
}

/** Also what it puts in the place of other packages' dependencies. */
export function listAllVersions(manifest: Fields): string[] {
  return [...listVersions(manifest), ...listTexts([manifest.overrides, manifest.resolutions, manifest.pnpm])];
}

export function listTexts(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(listTexts) : [];
}

/** The packages that the workspace's patterns name, in `package.json` or as the items of `pnpm-workspace.yaml`. */
export function listMembers(folder: Folder, { workspaces }: Fields): Package[] {
  const [, items = ''] =
    /^packages:(.*(?:\n(?![\w"']).*)*)/m.exec(withoutComments(folder.read('pnpm-workspace.yaml'))) ?? [];
  const patterns = [
    ...listTexts((workspaces as Fields | undefined)?.packages ?? workspaces),
    ...Array.from(items.matchAll(YAML_ITEM), ([, ...groups]) => groups.join('')),
  ].flatMap(expandBraces);
  const isMember = matcherFor(patterns.map((one) => one.replace(/^(!?)(?:\.\/)?(.*?)\/?$/, '$1/$2/package.json')));
  return [...folder.files]
    .filter((path) => path.endsWith('/package.json') && isMember(path))
    .map((path) => [parentOf(path), parsePackage(folder.read(path)) ?? {}]);
}

/** Each package after those that it depends on. An example or a playground is left out unless one of them needs it. */
export function orderNeeded(members: readonly Package[], top: Package): Package[] {
  const byName = new Map(members.map((one) => [textAt(one[1], 'name'), one]));
  const seen = new Set<Package>();
  const visit = (one: Package | undefined): Package[] => {
    if (!one || seen.has(one)) return [];
    seen.add(one);
    return [...listDependencies(one[1]).flatMap((name) => visit(byName.get(name))), one];
  };
  const wanted = members.filter(([path, { scripts }]) => !ASIDE.test(path) || textAt(scripts, 'test') !== '');
  return [...wanted, top].flatMap(visit);
}

function expandBraces(pattern: string): string[] {
  const choices = BRACES.exec(pattern)?.[1]?.split(',');
  return choices?.flatMap((choice) => expandBraces(pattern.replace(BRACES, () => choice))) ?? [pattern];
}
