// Installs and builds the workspace with nothing but Node and npm, and skips what is already up to date.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = dirname(dirname(fileURLToPath(import.meta.url)));

const packages = readdirSync(join(root, 'packages'))
  .map((name) => join('packages', name))
  .filter((folder) => existsSync(join(root, folder, 'package.json')));
const manifests = ['package.json', 'pnpm-lock.yaml', ...packages.map((folder) => join(folder, 'package.json'))];
// An install from a git URL lets npm fill node_modules first, and pnpm would ask before replacing it.
const NO_PROMPT = '--config.confirmModulesPurge=false';

/** Progress goes to stderr, so that `npm start -s -- list --json` and `npm pack --json` print only their JSON. */
const TO_STDERR = ['ignore', 2, 2];

/** Temporal's SDK is large, and only tests and type checks need it. */
export function ensureInstalled({ withSdk = true } = {}) {
  // Without --ignore-scripts pnpm would run `prepare`, which is this script.
  const install = ['pnpm', 'install', '--frozen-lockfile', '--ignore-scripts', '--prod=false', NO_PROMPT];
  const [name, filter] = withSdk ? ['installed', []] : ['installed-without-sdk', ['--filter=!@coppice/temporal-sdk']];
  whenChanged(name, manifests, 'node_modules/.pnpm', () => runWithPnpm([...install, ...filter], TO_STDERR));
}

export function ensureBuilt(options) {
  ensureInstalled(options);
  whenChanged('built', [...manifests, 'tsconfig.json', ...sourceFiles()], 'dist/bin.cjs', () =>
    run([process.execPath, 'scripts/build.mjs'], TO_STDERR),
  );
}

/** Runs a command with the pinned pnpm on its PATH, which turbo needs. */
export function runWithPnpm(command, stdio = 'inherit') {
  const { packageManager } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
  const npm = process.env.npm_execpath?.endsWith('npm-cli.js') ? [process.execPath, process.env.npm_execpath] : ['npm'];
  run([...npm, 'exec', '--yes', '--prefer-offline', `--package=${packageManager}`, '--', ...command], stdio);
}

export function run([file, ...args], stdio = 'inherit') {
  const { status, error } = spawnSync(file, args, { cwd: root, stdio, env: toolEnvironment() });
  if (error) console.error(`Could not start ${file}: ${error.message}`);
  if (status !== 0) process.exit(status ?? 1);
}

/** `npm install -g` and `npm pack --dry-run` pass their own flags on to `prepare`, where they would misdirect npm. */
function toolEnvironment() {
  const inherited = /^npm_config_(global|prefix|location|dry_run|json)$/i;
  return {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !inherited.test(name))),
    PATH: [join(root, 'node_modules', '.bin'), process.env.PATH].join(delimiter),
    TURBO_TELEMETRY_DISABLED: '1',
  };
}

function whenChanged(name, inputs, output, step) {
  const hash = createHash('sha256');
  for (const input of inputs) hash.update(input).update(readFileSync(join(root, input)));
  const digest = hash.digest('hex');
  const stamp = join(root, 'node_modules', `.coppice-${name}`);
  if (existsSync(join(root, output)) && existsSync(stamp) && readFileSync(stamp, 'utf8') === digest) return;
  step();
  writeFileSync(stamp, digest);
}

function sourceFiles() {
  return ['scripts', ...packages.map((folder) => join(folder, 'src'))].flatMap((folder) =>
    readdirSync(join(root, folder), { recursive: true })
      .filter((file) => /\.(c?ts|mjs|json)$/.test(file))
      .sort()
      .map((file) => join(folder, file)),
  );
}
