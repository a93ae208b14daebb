import { invalidArgument } from '@coppice/core';
import { createContext } from '@coppice/provider/adapter';
import type {
  AdapterOptions,
  DestroyOptions,
  DestroyResult,
  IsolatedEnvironment,
  IsolationRequest,
  RepoConfigLoader,
} from '../common/types.ts';
import { adoptEnvironment, createEnvironment } from './create.ts';
import { destroyEnvironment } from './destroy.ts';
import { checkBeforeReuse, getEnvironment, listEnvironments } from './environments.ts';
import { withArchonErrors } from './errors.ts';
import { type Adapter, releasePath } from './held.ts';

/**
 * Archon's `IIsolationProvider`. An environment's id is its path.
 *
 * Archon brands its strings with symbols that it does not export. The type parameters take on its types wherever the
 * provider is assigned to its interface.
 */
export class WorktreeProvider<Request extends IsolationRequest = IsolationRequest, Branch extends string = string> {
  readonly providerType = 'worktree';
  readonly #adapter: Adapter;

  constructor(loadConfig: RepoConfigLoader = async () => null, options: AdapterOptions = {}) {
    if (options.exclusive && options.lease === false) {
      throw invalidArgument('A provider that takes no lease cannot be exclusive.', 'Give one of the two options.');
    }
    this.#adapter = { ...options, loadConfig, context: createContext(options) };
  }

  /** Makes the request's worktree, or adopts it. The option `lease` says for how long this process then holds it. */
  create(request: Request): Promise<IsolatedEnvironment<Request, Branch>> {
    return this.#branded(withArchonErrors('adopt', () => createEnvironment(this.#adapter, request)));
  }

  /** Takes on any linked worktree that is on a branch; null if `path` is none. */
  adopt(path: string): Promise<IsolatedEnvironment<Request, Branch> | null> {
    return this.#branded(withArchonErrors('adopt', () => adoptEnvironment(this.#adapter, path)));
  }

  /** Returns only if the worktree is gone. */
  destroy(envId: string, options: DestroyOptions = {}): Promise<DestroyResult> {
    return withArchonErrors('destroy', () => destroyEnvironment(this.#adapter, envId, options));
  }

  /** Gives up this process's lease, if it has one. The worktree stays. */
  release(path: string): Promise<void> {
    return withArchonErrors('release', () => releasePath(path));
  }

  get(envId: string): Promise<IsolatedEnvironment<Request, Branch> | null> {
    return this.#branded(withArchonErrors('read', () => getEnvironment(this.#adapter.context, envId)));
  }

  /** `codebaseId` is the path of a checkout. */
  list(codebaseId: string): Promise<IsolatedEnvironment<Request, Branch>[]> {
    return this.#branded(withArchonErrors('read', () => listEnvironments(this.#adapter.context, codebaseId)));
  }

  /** Archon asks this, and nothing else, before it runs in a worktree again. So this process then holds a free one. */
  healthCheck(envId: string): Promise<boolean> {
    return withArchonErrors('read', () => checkBeforeReuse(this.#adapter, envId));
  }

  #branded<T>(result: Promise<IsolatedEnvironment | IsolatedEnvironment[] | null>): Promise<T> {
    return result as Promise<T>;
  }
}
