import type { Folder } from './project.ts';

export interface Manager {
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

export const NPM: Manager = {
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
export const BERRY: Manager = {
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

/** The manifest's word goes first, since a repository may have the lock file of a manager that it has left. */
export function chooseManager(folder: Folder, packageManager: string): Manager {
  const { files } = folder;
  const [named, version = ''] = packageManager.split('@');
  const all = [PNPM, BUN, YARN, NPM];
  const manager =
    all.find(({ tool }) => tool === named) ??
    all.find(({ locks }) => locks.some((name) => files.has(name))) ??
    [PNPM, BUN, BERRY, YARN].find(({ settings }) => settings.some((name) => files.has(name))) ??
    NPM;
  if (manager.tool !== named && all.filter(({ locks }) => locks.some((name) => files.has(name))).length > 1)
    folder.warn(`package.json has lock files of several package managers beside it, and ${manager.tool} was chosen.`);
  if (manager !== YARN) return manager;
  const isBerry =
    named === 'yarn'
      ? !version.startsWith('1.')
      : files.has('.yarnrc.yml') || folder.contains('yarn.lock', '__metadata:');
  return isBerry ? BERRY : YARN;
}
