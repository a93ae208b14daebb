import { posix } from 'node:path';
import { attempt, parentOf } from '@coppice/core';
import { matcherFor } from '@coppice/store';
import { BERRY, chooseManager, type Manager, NPM } from './node-managers.ts';
import { type Folder, inFolder, listCompiledSources, type Recipe, withoutComments } from './project.ts';

const DEPENDENCY_FIELDS = ['dependencies', 'devDependencies', 'optionalDependencies'];

const INSTALL_SCRIPTS = ['postinstall', 'prepare'];
/** Commands of an install script that read none of the project's sources. */
const NO_BUILD =
  /^((npx|pnpm|yarn|bunx) )?(husky|lefthook|simple-git-hooks|patch-package|is-ci|only-allow|playwright install|git config|echo|true|exit|node \.husky)\b/;

type Fields = Record<string, unknown>;
type Package = [folder: string, manifest: Fields];

export function detectNode(folder: Folder): Recipe | undefined {
  const { files } = folder;
  if (!files.has('package.json')) return undefined;
  const manifest = parsePackage(folder.read('package.json'));
  if (!manifest) folder.warn('package.json is not valid JSON, so its scripts and dependencies were not read.');
  const manager = chooseManager(folder, textAt(manifest, 'packageManager'));
  const lock = manager.locks.find((name) => files.has(name));
  const isWorkspace = manifest?.workspaces !== undefined || files.has('pnpm-workspace.yaml');
  const members = isWorkspace ? listMembers(folder, manifest ?? {}) : [];
  const hasTest = (fields: Fields | undefined): boolean =>
    /^(?!.*no test specified)./.test(textAt(fields?.scripts, 'test'));
  const testAll = members.some(([, fields]) => hasTest(fields)) ? manager.testAll : undefined;
  const check = hasTest(manifest) ? manager.test : testAll;
  const versions = listVersions(manifest ?? {});
  if (manifest && !isWorkspace && versions.length === 0) return { tool: manager.tool, install: [], inputs: [], check };

  const packages: Package[] = [...members, ['.', manifest ?? {}]];
  return {
    tool: manager.tool,
    install: [lock ? manager.locked : manager.unlocked],
    // Also those that are not there yet: nobody comes back to this list when they add one.
    inputs: [
      'package.json',
      ...(lock ? [lock] : []),
      ...manager.settings,
      '.npmrc',
      '*.patch',
      ...([...files].some((path) => path.startsWith('patches/')) ? ['/patches/'] : []),
      ...packages.flatMap((one) => listCopied(manager, one)),
      ...[...files].filter((path) => path.endsWith('.prisma')).map(() => '*.prisma'),
      ...(files.has('binding.gyp') ? ['binding.gyp', ...listCompiledSources(folder)] : []),
    ],
    setup: skipsScripts(folder) ? [] : packages.flatMap((one) => listBuilds(manager, one)),
    check,
    // Without that line, Yarn 2 installs into .pnp.cjs.
    output:
      manager === BERRY && !/^nodeLinker: *["']?(node|pnpm)/m.test(folder.read('.yarnrc.yml'))
        ? undefined
        : 'node_modules',
  };
}

/** Undefined if it is not JSON. */
export function parsePackage(text: string): Fields | undefined {
  return attempt(() => ({ ...JSON.parse(text) }));
}

/** What it asks for of each dependency, such as `^1.0.0` or `file:../lib`. */
export function listVersions(manifest: Fields): string[] {
  return DEPENDENCY_FIELDS.flatMap((field) => Object.values(manifest[field] ?? {})).map(String);
}

/** The packages that the workspace's patterns name, in `package.json` or as the items of `pnpm-workspace.yaml`. */
function listMembers(folder: Folder, { workspaces }: Fields): Package[] {
  const [, items = ''] =
    /^packages:(.*(?:\n(?![\w"']).*)*)/m.exec(withoutComments(folder.read('pnpm-workspace.yaml'))) ?? [];
  const listed = [(workspaces as Fields | undefined)?.packages ?? workspaces ?? []].flat().map(String);
  const patterns = [...listed, ...(items.match(/[^\s"',[\]-][^\s"',\]]*/g) ?? [])];
  const isMember = matcherFor(patterns.map((one) => one.replace(/^(!?)(?:\.\/)?(.*?)\/?$/, '$1/$2/package.json')));
  return [...folder.files]
    .filter((path) => path.endsWith('/package.json') && isMember(path))
    .map((path) => [parentOf(path), parsePackage(folder.read(path)) ?? {}]);
}

/** A `file:` dependency is copied or unpacked, so its files decide the result too. npm only links a folder. */
function listCopied(manager: Manager, [folder, manifest]: Package): string[] {
  return listVersions(manifest)
    .flatMap((version) => /^file:([^/].*)/.exec(version)?.[1] ?? [])
    .filter((path) => manager !== NPM || /\.(tgz|gz|tar)$/.test(path))
    .map((path) => `/${posix.join(folder, path)}`);
}

/** What an install script builds from the sources would be cached as it was then, so each worktree runs it again. */
function listBuilds({ tool }: Manager, [folder, { scripts }]: Package): string[] {
  const builds = (script: string): boolean =>
    script.split(/&&|\|\||;/).some((command) => command.trim() !== '' && !NO_BUILD.test(command.trim()));
  return INSTALL_SCRIPTS.filter((name) => builds(textAt(scripts, name))).map((name) =>
    inFolder(folder, `${tool} run ${name}`),
  );
}

function skipsScripts({ read }: Folder): boolean {
  return /^\s*ignore-scripts\s*=\s*true/m.test(read('.npmrc'));
}

function textAt(fields: unknown, key: string): string {
  const value = (fields as Fields | null | undefined)?.[key];
  return typeof value === 'string' ? value : '';
}
