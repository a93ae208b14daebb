import { resolve } from 'node:path';
import { expandHome } from '@coppice/core';
import type { Guard } from '@coppice/runtime';
import type { ScriptCommand, Settings } from '../types/settings.ts';
import type { SandboxConfig, SandboxLayer } from './sandbox.ts';
import { toBytes } from './schema.ts';

/** The settings from one place. */
export interface Layer {
  settings: Settings;
  /** The place, as a message names it. */
  origin: string;
  /** Where its relative paths start. */
  folder: string;
}

type SameShape =
  'sidecars' | 'caches' | 'submodules' | 'privateHome' | 'shareHome' | 'copyFiles' | 'siblings' | 'keepProcesses';

/** Settings with every default filled in. */
export interface Config extends Required<Pick<Settings, SameShape>> {
  replay: { exclude: string[]; maxFiles: number; maxBytes: number };
  remote: string | undefined;
  baseBranch: string | undefined;
  path: string | undefined;
  pool: { size: number; max: number; keep: string[]; dateAll: boolean };
  /** Undefined follows git's `core.fsmonitor`. */
  fileMonitor: boolean | undefined;
  ports: { names: string[]; count: number; from: number; to: number };
  /** In the order in which they are expanded. A name may come again, and then builds on its earlier value. */
  env: { name: string; template: string; origin: string }[];
  guards: Guard[];
  /** `settled` is filled in as the run is equipped, since a worktree that was sandboxed stays so. */
  sandbox: { enabled: boolean; layers: SandboxLayer[]; settled?: SandboxConfig };
  /** `run` is empty if there is no install. */
  install: { run: ScriptCommand[]; inputs: string[] | undefined; tools: string[]; cacheBytes: number };
  setup: ScriptCommand[];
  teardown: ScriptCommand[];
  land: { check: ScriptCommand[]; checkTimeout: number | string };
}

const SIDECARS = ['.agent_context/', '.multica/'];

/** Only what a tool rebuilds by itself. `dist/` and `build/` are not here: they may be all that a run made. */
const CACHES = [
  ...['node_modules', '.pnpm-store/', '.turbo/', '.next/', '.nuxt/', '.parcel-cache/', '.eslintcache', '*.tsbuildinfo'],
  ...['__pycache__/', '*.pyc', '.venv/', '.tox/', '.pytest_cache/', '.mypy_cache/', '.ruff_cache/'],
  ...['.gradle/', '.DS_Store'],
];

/** A key of a later layer replaces that of an earlier one. Ports, variables, guards and the like add up instead. */
export function resolveConfig(layers: readonly Layer[]): Config {
  const pick = <T>(read: (settings: Settings) => T | undefined): T | undefined =>
    layers.map(({ settings }) => read(settings)).findLast((value) => value !== undefined);
  const gather = (key: 'ports' | 'shareHome' | 'keepProcesses'): string[] => [
    ...new Set(layers.flatMap(({ settings }) => settings[key] ?? [])),
  ];
  const names = gather('ports');
  const keep = pick(({ pool }) => pool?.keep) ?? [];
  const install = pick((settings) => settings.install);
  return {
    replay: {
      exclude: pick(({ replay }) => replay?.exclude) ?? [],
      maxFiles: pick(({ replay }) => replay?.maxFiles) ?? 10_000,
      maxBytes: toBytes(pick(({ replay }) => replay?.maxBytes) ?? '512MiB'),
    },
    sidecars: [...SIDECARS, ...(pick(({ sidecars }) => sidecars) ?? [])],
    caches: [...CACHES, ...(pick(({ caches }) => caches) ?? []), ...keep],
    submodules: pick(({ submodules }) => submodules) ?? 'local',
    remote: pick(({ remote }) => remote),
    baseBranch: pick(({ baseBranch }) => baseBranch),
    path: pick(({ path }) => path),
    pool: {
      size: pick(({ pool }) => pool?.size) ?? 2,
      max: pick(({ pool }) => pool?.max) ?? 0,
      keep,
      dateAll: pick(({ pool }) => pool?.dateAll) ?? true,
    },
    fileMonitor: pick(({ fileMonitor }) => fileMonitor),
    ports: {
      names,
      count: Math.max(pick(({ portCount }) => portCount) ?? 1, names.length),
      // Below the ports that systems hand out for outgoing connections.
      ...(pick(({ portRange }) => portRange) ?? { from: 20_000, to: 29_999 }),
    },
    env: resolveEnv(layers),
    privateHome: pick(({ privateHome }) => privateHome) ?? false,
    shareHome: gather('shareHome'),
    guards: resolveGuards(layers),
    sandbox: {
      enabled: Boolean(pick(({ sandbox }) => sandbox)),
      layers: layers.map(({ settings, folder }) => ({ sandbox: settings.sandbox, folder })),
    },
    copyFiles: pick(({ copyFiles }) => copyFiles) ?? [],
    siblings: pick(({ siblings }) => siblings) ?? [],
    install: {
      run: toCommands(install?.run),
      inputs: install?.inputs,
      tools: install?.tools ?? [],
      cacheBytes: toBytes(pick(({ installCacheSize }) => installCacheSize) ?? '5GiB'),
    },
    setup: toCommands(pick(({ setup }) => setup)),
    teardown: toCommands(pick(({ teardown }) => teardown)),
    keepProcesses: gather('keepProcesses'),
    land: {
      check: toCommands(pick(({ land }) => land?.check)),
      checkTimeout: pick(({ land }) => land?.checkTimeout) ?? 0,
    },
  };
}

/** A port that a later layer names replaces the variable. */
function resolveEnv(layers: readonly Layer[]): Config['env'] {
  return layers.flatMap(({ settings, origin }, at) =>
    Object.entries(settings.env ?? {})
      .filter(([name]) => !layers.slice(at + 1).some((later) => later.settings.ports?.includes(name)))
      .map(([name, value]) => ({ name, template: String(value), origin })),
  );
}

/** For each program the last layer that names it decides. Within a layer, `deny` beats `pin`, and both beat `allow`. */
function resolveGuards(layers: readonly Layer[]): Guard[] {
  const guards = new Map<string, Guard>();
  for (const { settings, origin, folder } of layers) {
    for (const name of settings.allow ?? []) guards.delete(name);
    for (const [name, path] of Object.entries(settings.pin ?? {})) {
      guards.set(name, { name, standIn: resolve(folder, expandHome(path)), origin });
    }
    for (const name of settings.deny ?? []) guards.set(name, { name, standIn: null, origin });
  }
  return [...guards.values()];
}

function toCommands(script: Settings['setup'] = []): ScriptCommand[] {
  return typeof script === 'string' ? [script] : script;
}
