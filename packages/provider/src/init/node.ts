import { posix } from 'node:path';
import { BERRY, chooseManager, type Manager, NPM } from './node-managers.ts';
import {
  type Fields,
  listAllVersions,
  listDependencies,
  listMembers,
  listVersions,
  orderNeeded,
  type Package,
  parsePackage,
  textAt,
} from './node-packages.ts';
import { type Folder, inFolder, listCompiledSources, type Recipe } from './project.ts';

const INSTALL_SCRIPTS = ['preinstall', 'install', 'postinstall', 'prepare'];
/** Commands of an install script that read none of the project's sources, or only those among the inputs. */
const NO_BUILD =
  /^((npx|(pnpm|yarn)( exec| dlx)?|bunx) (-y |--yes )?)?(husky|node-gyp|lefthook|simple-git-hooks|patch-package|is-ci|only-allow|playwright install|git config|echo|true|exit|node \.husky)\b/;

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

  const packages = orderNeeded(members, ['.', manifest ?? {}]);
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
      ...packages.flatMap((one) => listCopied(manager !== NPM || isOn(folder, 'install-links'), one)),
      // A lock file says more exactly which of them are copied.
      ...(lock ? [] : listInjected(folder, packages)),
      ...[...files].filter((path) => path.endsWith('.prisma')).map(() => '*.prisma'),
      ...(packages.some(([path]) => files.has(posix.join(path, 'binding.gyp')))
        ? ['binding.gyp', ...listCompiledSources(folder)]
        : []),
    ],
    setup: isOn(folder, 'ignore-scripts') ? [] : packages.flatMap((one) => listBuilds(manager, one)),
    check,
    // Without that line, Yarn 2 installs into .pnp.cjs.
    output:
      manager === BERRY && !/^nodeLinker: *["']?(node|pnpm)/m.test(folder.read('.yarnrc.yml'))
        ? undefined
        : 'node_modules',
  };
}

/** A `file:` dependency is copied or unpacked, so its files decide the result too. npm usually links a folder. */
function listCopied(copiesFolders: boolean, [folder, manifest]: Package): string[] {
  return listAllVersions(manifest)
    .flatMap((version) => /^(?:file:|(?=\.\.?\/.*\.(?:tgz|gz|tar)$))([^/].*)/.exec(version)?.[1] ?? [])
    .filter((path) => copiesFolders || /\.(tgz|gz|tar)$/.test(path))
    .map((path) => allBelow(posix.join(folder, path)));
}

/** The members of a workspace that pnpm is told to copy into those that depend on them. */
function listInjected(folder: Folder, packages: readonly Package[]): string[] {
  const injectsAll =
    isOn(folder, 'inject-workspace-packages') ||
    /^injectWorkspacePackages: *true/m.test(folder.read('pnpm-workspace.yaml'));
  const names = packages.flatMap(([, manifest]) => {
    const options = (manifest.dependenciesMeta ?? {}) as Record<string, Fields | null>;
    return listDependencies(manifest).filter((name) => options[name]?.injected ?? injectsAll);
  });
  return packages.filter(([, manifest]) => names.includes(textAt(manifest, 'name'))).map(([path]) => allBelow(path));
}

function allBelow(path: string): string {
  return `/${path.replace(/^\.\/?$/, '*')}`;
}

/** What an install script builds from the sources would be cached as it was then, so each worktree runs it again. */
function listBuilds(manager: Manager, [folder, { scripts }]: Package): string[] {
  const builds = (script: string): boolean =>
    script.split(/&&|\|\||;/).some((command) => command.trim() !== '' && !NO_BUILD.test(command.trim()));
  // Yarn 2 does not run `prepare` in an install.
  const names = INSTALL_SCRIPTS.filter((name) => manager !== BERRY || name !== 'prepare');
  return names
    .filter((name) => builds(textAt(scripts, name)))
    .map((name) => inFolder(folder, `${manager.tool} run ${name}`));
}

function isOn({ read }: Folder, setting: string): boolean {
  return new RegExp(`^\\s*${setting}\\s*=\\s*true`, 'm').test(read('.npmrc'));
}
