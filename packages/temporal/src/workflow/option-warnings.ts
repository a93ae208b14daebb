// As in the provider, an unknown option is a warning, so that a workflow written for a later version runs.
import type { LandRequest } from '../common/protocol.ts';
import type { FleetOptions, Retry, WorktreeOptions } from '../common/types.ts';

type Names<Options> = Record<keyof Options, 0>;

const MAX_WARNINGS = 20;
const MAX_NAME_LENGTH = 100;

const RETRY: Names<Retry> = { maximumAttempts: 0, initialInterval: 0, maximumInterval: 0, backoffCoefficient: 0 };
const FLEET: Names<FleetOptions> = { taskQueue: 0, heartbeatTimeout: 0, remoteRetry: 0 };
// biome-ignore format: lists of names
const OPTIONS = {
  'withWorktree()': {
    remote: 0, branch: 0, base: 0, message: 0, task: 0, identity: 0, maxMoves: 0, ...FLEET,
  } satisfies Names<WorktreeOptions>,
  'landBranches()': {
    remote: 0, branches: 0, onto: 0, squash: 0, check: 0, checkTimeout: 0, ...FLEET,
  } satisfies Names<LandRequest & FleetOptions & { remote: 0; branches: 0 }>,
  remoteRetry: RETRY,
  retry: RETRY,
};

export function describeUnknownOptions(owner: keyof typeof OPTIONS, options: object = {}): string[] {
  const known = Object.keys(OPTIONS[owner]);
  return Object.entries(options)
    .filter(([key, value]) => !known.includes(key) && value !== undefined)
    .slice(0, MAX_WARNINGS)
    .map(([key]) => JSON.stringify(key.slice(0, MAX_NAME_LENGTH)))
    .map((name) => `${name} is not an option of ${owner}, and was ignored. It takes ${known.join(', ')}.`);
}
