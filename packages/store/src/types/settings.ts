import type { InstallSettings } from './install.ts';
import type { SandboxSettings } from './sandbox.ts';

/** Bytes, or text with a unit: `500MB`, `1GiB`. */
export type ByteSize = number | string;

/** A line for the shell, or a program and its arguments. */
export type ScriptCommand = string | string[];

/** The settings that one create may also be given as options. */
export interface RunSettings {
  /** Variables that each get one port of the run's block, in order. */
  ports?: string[];
  /** Variables for the run. `${NAME}` in a value stands for another variable, and `$$` for a dollar sign. */
  env?: Record<string, string | number | boolean>;
  /** Moves HOME and the XDG folders into the run's state folder. */
  privateHome?: boolean;
  /** Paths in the real home that a private home links to. */
  shareHome?: string[];
  /** Programs that fail when they are called through the run's PATH. */
  deny?: string[];
  /** Programs that a weaker layer of settings denies or pins, and that are to be left alone. */
  allow?: string[];
  /** Stand-ins for programs, by name. */
  pin?: Record<string, string>;
  /** Confines the run, on Linux. It implies `privateHome`. */
  sandbox?: boolean | SandboxSettings;
}

/** The keys of `.coppice.yaml`. Patterns have gitignore syntax. */
export interface Settings extends RunSettings {
  replay?: {
    /** Uncommitted changes that are left out of the baseline. */
    exclude?: string[];
    /** The most untracked files that are replayed. Default: 10,000. */
    maxFiles?: number;
    /** The most bytes of untracked files that are replayed. Default: 512 MiB. */
    maxBytes?: ByteSize;
  };
  /** Untracked paths that belong to the engine, besides `.agent_context/` and `.multica/`. */
  sidecars?: string[];
  /** Ignored paths that are deleted with a worktree and not kept in the trash, besides the well-known ones. */
  caches?: string[];
  /** `local` (the default) uses only the source's objects, `fetch` clones the rest, `none` leaves all empty. */
  submodules?: 'local' | 'fetch' | 'none';
  /** The remote to fetch from. */
  remote?: string;
  /** The branch that work is meant for. */
  baseBranch?: string;
  /** A folder of the source checkout that holds the worktrees, in place of the home. */
  path?: string;
  pool?: {
    /** How many spares are kept. Default: 2. */
    size?: number;
    /** Lets the pool grow beyond `size`, up to this, to as many runs as were live at once in the last day. */
    max?: number;
    /** Ignored paths that stay in a spare, such as `node_modules`. */
    keep?: string[];
    /** Default: true. False leaves most files of a large spare their old modification times, which can mislead a build. */
    dateAll?: boolean;
  };
  /** Whether git's file monitor finds the changed files. Default: as git's `core.fsmonitor`. */
  fileMonitor?: boolean;
  /** How many ports a run holds; rounded up to a multiple of 10, which is the default. */
  portCount?: number;
  /** Where blocks of ports are taken from. Default: 20000 to 29999. */
  portRange?: { from: number; to: number };
  /** Ignored files and folders that are copied from the source, by their paths from its top. */
  copyFiles?: string[];
  /** Folders beside the checkout, such as `../lib`, that the same path is to reach from a worktree. */
  siblings?: string[];
  /** Runs before `setup`, once for the same inputs. Later worktrees get a copy of the ignored files that it made. */
  install?: InstallSettings;
  /** The most disk space that a clone's cached installs take. Default: 5 GiB. */
  installCacheSize?: ByteSize;
  /** Runs in a new worktree. A failure rolls the create back. */
  setup?: string | ScriptCommand[];
  /** Runs in a worktree before it is finalized or discarded. */
  teardown?: string | ScriptCommand[];
  /** Programs that are not ended with a run, besides well-known editors and terminal multiplexers. */
  keepProcesses?: string[];
  land?: {
    /** Runs on the tree that a branch would give its target. If it fails, the branch does not land. */
    check?: string | ScriptCommand[];
    /** Seconds, or a time such as `10m`. A check that takes longer fails. Default: 0, which is no limit. */
    checkTimeout?: number | string;
  };
}
