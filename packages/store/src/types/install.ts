import type { ScriptCommand } from './settings.ts';

/** A step before `setup` whose result is cached. */
export interface InstallSettings {
  /** Installs the dependencies, as `npm ci` does. */
  run: string | ScriptCommand[];
  /** Patterns for the files that decide the result. Default: the well-known manifests and lock files. */
  inputs?: string[];
  /** Programs whose version decides the result, besides those that `run` starts and their interpreters. */
  tools?: string[];
}
