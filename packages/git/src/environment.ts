export type Environment = Record<string, string>;

/** Set by git for its hooks and aliases. Inherited, they would aim every git command at the caller's repository. */
const REPOSITORY_VARIABLES = new Set([
  'GIT_ALTERNATE_OBJECT_DIRECTORIES',
  'GIT_COMMON_DIR',
  'GIT_CONFIG',
  'GIT_DIR',
  'GIT_GRAFT_FILE',
  'GIT_IMPLICIT_WORK_TREE',
  'GIT_INDEX_FILE',
  'GIT_INTERNAL_SUPER_PREFIX',
  'GIT_NAMESPACE',
  'GIT_OBJECT_DIRECTORY',
  'GIT_PREFIX',
  'GIT_QUARANTINE_PATH',
  'GIT_REFLOG_ACTION',
  'GIT_SHALLOW_FILE',
  'GIT_WORK_TREE',
]);

export function scrubEnvironment(env: Record<string, string | undefined>): Environment {
  // A commit hook also inherits the author and date of the commit that is being made.
  const inCommitHook = env.GIT_INDEX_FILE !== undefined && env.GIT_AUTHOR_DATE !== undefined;
  const scrubbed: Environment = {};
  for (const [name, value] of Object.entries(env)) {
    if (value === undefined || REPOSITORY_VARIABLES.has(name)) continue;
    if (!(inCommitHook && name.startsWith('GIT_AUTHOR_'))) scrubbed[name] = value;
  }
  return scrubbed;
}

/** Holds Coppice's PID, so that whoever recovers from its crash can wait for the gits that it left running. */
export const CALLER_VARIABLE = 'COPPICE_GIT_CALLER';

/** For Coppice's own git commands: paths are literal, nothing prompts, and a read never takes a lock. */
export const OWN_VARIABLES: Environment = {
  GIT_LITERAL_PATHSPECS: '1',
  GIT_GLOB_PATHSPECS: '0',
  GIT_NOGLOB_PATHSPECS: '0',
  GIT_ICASE_PATHSPECS: '0',
  GIT_OPTIONAL_LOCKS: '0',
  GIT_TERMINAL_PROMPT: '0',
  GCM_INTERACTIVE: 'never',
  [CALLER_VARIABLE]: String(process.pid),
};

/** Settings that would otherwise hide a change, run the user's hooks, or write into the user's git directory. */
export const OWN_SETTINGS: readonly string[] = [
  'core.hooksPath=/dev/null',
  // Newer gits also take hooks from the config.
  ...['post-checkout', 'post-index-change', 'reference-transaction'].map((event) => `hook.${event}.enabled=false`),
  'core.fsmonitor=false',
  'core.untrackedCache=false',
  'core.splitIndex=false',
  'core.ignoreStat=false',
  'core.checkStat=default',
  'core.trustctime=true',
  'core.safecrlf=false',
  'index.sparse=false',
  'sparse.expectFilesOutsideOfPatterns=false',
  'submodule.recurse=false',
  'i18n.commitEncoding=UTF-8',
  'i18n.logOutputEncoding=UTF-8',
  'color.ui=false',
  // A larger file is streamed, and never held in memory whole.
  'core.bigFileThreshold=32m',
  'gc.auto=0',
  'maintenance.auto=false',
  // Git itself retries for this long when another tool holds a ref's lock.
  'core.filesRefLockTimeout=2000',
  'core.packedRefsTimeout=10000',
  'reftable.lockTimeout=10000',
];

/** Git compresses a streamed file even when it only wants its hash, which takes ten times as long. */
const ONLY_HASHING = ['pack.compression=0'];
/** Git would map all of a large file's pack into memory. */
const SMALL_WINDOWS = ['core.packedGitWindowSize=32m', 'core.packedGitLimit=96m'];

export const COMMAND_SETTINGS: Readonly<Record<string, readonly string[]>> = {
  status: ONLY_HASHING,
  'diff-files': ONLY_HASHING,
  'rev-list': SMALL_WINDOWS,
  reset: SMALL_WINDOWS,
  checkout: SMALL_WINDOWS,
  'read-tree': SMALL_WINDOWS,
  'checkout-index': SMALL_WINDOWS,
};
