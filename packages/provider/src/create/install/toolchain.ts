// Asking each program for its version would cost more than all the rest of a create. So:
//   - A program is known by the file that it really is, which an upgrade replaces.
//   - A well-known version manager's shim is known by the files and variables from which it chooses a version.
//   - Only any other script that stands in for an interpreter is asked, since it could choose in any way.
import { accessSync, closeSync, constants, openSync, readSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, delimiter, dirname, join, resolve } from 'node:path';
import { UNREADABLE } from '@coppice/capture';
import { ignoreCodes, isInside, listFolder, realPath } from '@coppice/core';
import { hashFile } from './inputs.ts';
import type { InstallJob } from './job.ts';

/** Each interpreter or compiler, with the programs and the inputs that imply it. */
const IMPLIED: Record<string, RegExp> = {
  node: /^(node|npm|npx|pnpm|yarn|corepack|package\.json)$/,
  bun: /^(bunx?|bun\.lockb?)$/,
  python3: /^(python[\d.]*|pip[\d.]*|uv|poetry|pipenv|pdm|pyproject\.toml|requirements.*\.txt)$/,
  python: /^(python|pip|uv|poetry|pipenv|pdm)$/,
  ruby: /^(ruby|gem|bundler?|Gemfile)$/,
  rustc: /^(cargo|Cargo\.toml)$/,
  go: /^(go|go\.mod)$/,
  php: /^(php|composer|composer\.json)$/,
};
const PACKAGE_MANAGER = /^(npm|pnpm|yarn|corepack|pip[\d.]*|python[\d.]*|uv|poetry|pipenv|pdm|bundle|cargo|composer)$/;

const KNOWN_SHIM = /\/\.?(pyenv|rbenv|nodenv|goenv|asdf|mise)\/shims\/[^/]+$/;
const KNOWN_PROXY = /^(mise|volta-shim|rustup)$/;
// biome-ignore format: a list of names
const VERSION_FILES = [
  '.tool-versions', 'mise.toml', '.mise.toml', 'mise.local.toml', '.nvmrc', '.node-version', '.python-version',
  '.ruby-version', '.go-version', 'rust-toolchain', 'rust-toolchain.toml',
];
const VERSION_VARIABLE = /^((PY|RB|NOD|GO)ENV_VERSION|(ASDF|MISE)_\w+_VERSION|MISE_ENV|RUSTUP_TOOLCHAIN|UV_PYTHON)$/;

/** Whatever changes when the version of one of the install's programs does. */
export async function describeToolchain(job: InstallJob, inputs: readonly string[]): Promise<unknown[]> {
  const { run, tools } = job.request.config.install;
  const top = job.run.record.path;
  const commands = run.flatMap((command) => (typeof command === 'string' ? splitCommands(command) : [command]));
  const names = [...commands.flat(), ...inputs].map((word) => basename(word));
  const interpreters = Object.keys(IMPLIED).filter((tool) => names.some((name) => IMPLIED[tool]?.test(name)));
  const started = commands.map(([program = '']) => program);
  const programs = new Set([
    ...started,
    ...names.filter((name) => PACKAGE_MANAGER.test(name)),
    ...interpreters,
    ...tools,
  ]);
  const mayAsk = (name: string): boolean => interpreters.includes(name) || tools.includes(name) || /^python/.test(name);
  // As in `sh scripts/install.sh`.
  const scripts = commands.flatMap((words) => words.slice(1, 2).filter((word) => /\.(sh|[cm]?js|py|rb)$/.test(word)));
  return [
    [...VERSION_FILES, ...scripts].map((name) => hashFile(resolve(top, name))),
    Object.entries(job.equipment.env)
      .filter(([name]) => VERSION_VARIABLE.test(name))
      .sort(),
    ...(await Promise.all([...programs].sort().map((name) => describeProgram(job, name, mayAsk(name))))),
  ];
}

/** Roughly the words of each command in a line for the shell. A program that this misses can be named in `tools`. */
function splitCommands(line: string): string[][] {
  return line
    .split(/[;&|()\n`]/)
    .map((command) => command.replace(/["']/g, '').split(/\s+/))
    .map((words) => words.filter((word) => word !== '' && !/^(\w+=.*|env|exec|if|then|else|do)$/.test(word)));
}

async function describeProgram(job: InstallJob, name: string, mayAsk: boolean): Promise<unknown> {
  const { equipment, run, request } = job;
  const top = run.record.path;
  const found = findProgram(job, name);
  if (!found) return undefined;
  // One of the project's own, unless the install itself made it.
  if (isInside(top, found)) return job.tracked.includes(found.slice(top.length + 1)) ? hashFile(found) : undefined;
  const real = realPath(found);
  const { size, mtimeMs, ctimeMs } = statSync(real);
  const script = isScript(real);
  // A package's files keep one mtime through all of its versions.
  const file = [name, real, size, mtimeMs, script && ctimeMs];
  const isRustup = /^(cargo|rustc)$/.test(name) && findProgram(job, 'rustup') !== undefined;
  if (KNOWN_SHIM.test(found) || KNOWN_PROXY.test(basename(real)) || isRustup) return [file, describeChoice(job, found)];
  if (!mayAsk || !(script || basename(dirname(found)) === 'shims')) return file;
  const command = { file: found, args: [name === 'go' ? 'version' : '--version'], cwd: top, env: equipment.env };
  const { stdout, stderr } = await equipment.runner.exec({ ...command, signal: request.options.signal, reject: false });
  return [file, stdout || stderr];
}

/** Passes over the PATH's folders in the worktree, which the install makes, and that of the guards, which the settings make. */
function findProgram({ equipment, request, run }: InstallJob, name: string): string | undefined {
  const pinned = request.config.guards.find((guard) => guard.name === name)?.standIn;
  const folders = (equipment.env.PATH ?? '')
    .split(delimiter)
    .filter((folder) => folder !== equipment.guards && !isInside(run.record.path, resolve(run.record.path, folder)));
  const places = name.includes('/') ? [name] : folders.map((folder) => join(folder, name));
  const isProgram = (file: string): boolean | undefined =>
    ignoreCodes(UNREADABLE, () => {
      if (!statSync(file, { throwIfNoEntry: false })?.isFile()) return false;
      accessSync(file, constants.X_OK);
      return true;
    });
  return (pinned ? [pinned] : places).map((file) => resolve(run.record.path, file)).find(isProgram);
}

/** What a version manager reads outside the worktree, and the versions that it has. */
function describeChoice({ equipment: { env }, run }: InstallJob, shim: string): unknown[] {
  const root = dirname(dirname(shim));
  const rustup = env.RUSTUP_HOME ?? join(homedir(), '.rustup');
  const folders = [homedir()];
  for (let folder = run.record.path; folder !== dirname(folder); folder = dirname(folder))
    folders.push(dirname(folder));
  const files = [
    ...folders.flatMap((folder) => VERSION_FILES.map((name) => join(folder, name))),
    join(root, 'version'),
    join(root, 'tools/user/platform.json'),
    join(env.XDG_CONFIG_HOME ?? join(homedir(), '.config'), 'mise/config.toml'),
    join(rustup, 'settings.toml'),
    ...listFolder(join(rustup, 'update-hashes')).map((name) => join(rustup, 'update-hashes', name)),
  ];
  const installs = listFolder(join(root, 'installs')).map((tool) => listFolder(join(root, 'installs', tool)));
  return [files.flatMap((file) => hashFile(file) ?? []), listFolder(join(root, 'versions')), installs];
}

function isScript(file: string): boolean {
  const descriptor = ignoreCodes(UNREADABLE, () => openSync(file, 'r'));
  if (descriptor === undefined) return false;
  try {
    const start = Buffer.alloc(2);
    readSync(descriptor, start);
    return start.toString() === '#!';
  } finally {
    closeSync(descriptor);
  }
}
