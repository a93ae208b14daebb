import { attempt } from '@coppice/core';
import type { Folder, Recipe } from './project.ts';

interface Manager {
  tool: string;
  locks: string[];
  /** Its other files that decide what is installed. */
  settings: string[];
  locked: string;
  /** It writes no lock file, which would count as the run's work. */
  unlocked: string;
  test: string;
  testAll: string;
}

const NPM: Manager = {
  tool: 'npm',
  locks: ['package-lock.json', 'npm-shrinkwrap.json'],
  settings: [],
  locked: 'npm ci',
  unlocked: 'npm install --no-package-lock',
  test: 'npm test',
  testAll: 'npm test --workspaces --if-present',
};
const PNPM: Manager = {
  tool: 'pnpm',
  locks: ['pnpm-lock.yaml'],
  settings: ['pnpm-workspace.yaml', '.pnpmfile.cjs'],
  locked: 'pnpm install --frozen-lockfile',
  unlocked: 'pnpm install --no-lockfile',
  test: 'pnpm test',
  testAll: 'pnpm --recursive test',
};
const YARN: Manager = {
  tool: 'yarn',
  locks: ['yarn.lock'],
  settings: ['.yarnrc'],
  locked: 'yarn install --frozen-lockfile',
  unlocked: 'yarn install --no-lockfile',
  test: 'yarn test',
  testAll: 'yarn workspaces run test',
};
/** Yarn 2 and later. */
const BERRY: Manager = {
  ...YARN,
  settings: ['.yarnrc.yml'],
  locked: 'yarn install --immutable',
  unlocked: 'yarn install',
  testAll: 'yarn workspaces foreach --all run test',
};
const BUN: Manager = {
  tool: 'bun',
  locks: ['bun.lock', 'bun.lockb'],
  settings: ['bunfig.toml'],
  locked: 'bun install --frozen-lockfile',
  unlocked: 'bun install --no-save',
  test: 'bun run test',
  testAll: "bun run --filter '*' test",
};

const DEPENDENCY_FIELDS = ['dependencies', 'devDependencies', 'optionalDependencies'];

type Fields = Record<string, unknown>;

export function detectNode(folder: Folder): Recipe | undefined {
  const { files } = folder;
  if (!files.has('package.json')) return undefined;
  const manifest = parsePackage(folder.read('package.json'));
  if (!manifest) folder.warn('package.json is not valid JSON, so its scripts and dependencies were not read.');
  const manager = chooseManager(folder, manifest ?? {});
  const lock = manager.locks.find((name) => files.has(name));
  const isWorkspace = manifest?.workspaces !== undefined || files.has('pnpm-workspace.yaml');
  const members = isWorkspace ? [...files].filter((path) => path.endsWith('/package.json')) : [];
  const hasTest = (fields: Fields | undefined): boolean =>
    /^(?!.*no test specified)./.test(textAt(fields?.scripts, 'test'));
  const testAll = members.some((path) => hasTest(parsePackage(folder.read(path)))) ? manager.testAll : undefined;
  const check = hasTest(manifest) ? manager.test : testAll;
  const versions = listVersions(manifest ?? {});
  if (manifest && !isWorkspace && versions.length === 0) return { tool: manager.tool, install: [], inputs: [], check };

  const settings = [...manager.settings, '.npmrc'].filter((name) => files.has(name));
  const patches = ['patches/', '.yarn/patches/'].filter((name) => [...files].some((path) => path.startsWith(name)));
  // Such a package is copied or unpacked, so its files decide the result too. npm only links a folder.
  const copied = versions
    .flatMap((version) => /^file:(?:\.\/)?(?!\.\.|\/)(.+)/.exec(version)?.[1] ?? [])
    .filter((path) => manager !== NPM || files.has(path));
  return {
    tool: manager.tool,
    install: [lock ? manager.locked : manager.unlocked],
    inputs: [
      'package.json',
      ...(lock ? [lock] : []),
      ...settings,
      ...[...patches, ...copied].map((path) => `/${path}`),
    ],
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

/** The manifest's word goes first, since a repository may have the lock file of a manager that it has left. */
function chooseManager(folder: Folder, manifest: Fields): Manager {
  const { files } = folder;
  const [named, version = ''] = textAt(manifest, 'packageManager').split('@');
  const all = [PNPM, BUN, YARN, NPM];
  const manager =
    all.find(({ tool }) => tool === named) ??
    all.find(({ locks }) => locks.some((name) => files.has(name))) ??
    [PNPM, BUN, BERRY, YARN].find(({ settings }) => settings.some((name) => files.has(name))) ??
    NPM;
  if (manager !== YARN) return manager;
  const isBerry =
    named === 'yarn'
      ? !version.startsWith('1.')
      : files.has('.yarnrc.yml') || folder.contains('yarn.lock', '__metadata:');
  return isBerry ? BERRY : YARN;
}

function textAt(fields: unknown, key: string): string {
  const value = (fields as Fields | null | undefined)?.[key];
  return typeof value === 'string' ? value : '';
}
