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

/** Whether a create copied the install from the cache or ran it. Null if it did neither. */
export type Installed = 'cached' | 'ran' | null;

/** A cached install. */
export interface InstallInfo {
  path: string;
  /** The root of the clone. */
  repo: string;
  command: string;
  /** The disk space that it takes. */
  bytes: number;
  fileCount: number;
  /** An ISO 8601 time. */
  usedAt: string;
}
