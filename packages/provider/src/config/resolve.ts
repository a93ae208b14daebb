import type { Settings } from '../types/settings.ts';

/** Settings with every default filled in. */
export interface Config {
  replay: Required<NonNullable<Settings['replay']>>;
  sidecars: string[];
  caches: string[];
  submodules: NonNullable<Settings['submodules']>;
}

const SIDECARS = ['.agent_context/', '.multica/'];

/** Only what a tool rebuilds unasked. `dist/` and `build/` are not here: they may be all that a run made. */
const CACHES = [
  ...['node_modules', '.pnpm-store/', '.turbo/', '.next/', '.nuxt/', '.parcel-cache/', '.eslintcache', '*.tsbuildinfo'],
  ...['__pycache__/', '*.pyc', '.venv/', '.tox/', '.pytest_cache/', '.mypy_cache/', '.ruff_cache/'],
  ...['.gradle/', '.DS_Store'],
];

/** A key of a later layer replaces that of an earlier one. */
export function resolveConfig(layers: readonly Settings[]): Config {
  const pick = <T>(read: (layer: Settings) => T | undefined): T | undefined =>
    layers.map(read).findLast((value) => value !== undefined);
  return {
    replay: {
      exclude: pick(({ replay }) => replay?.exclude) ?? [],
      maxFiles: pick(({ replay }) => replay?.maxFiles) ?? 10_000,
      maxBytes: pick(({ replay }) => replay?.maxBytes) ?? 512 * 1024 * 1024,
    },
    sidecars: [...SIDECARS, ...(pick(({ sidecars }) => sidecars) ?? [])],
    caches: [...CACHES, ...(pick(({ caches }) => caches) ?? [])],
    submodules: pick(({ submodules }) => submodules) ?? 'local',
  };
}
