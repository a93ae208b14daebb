import { CoppiceError, listNames, printable } from '@coppice/core';
import { type ProviderOptions, WorktreeProvider } from '@coppice/provider';
import { createContext, openConfiguredRemote, openSource, type Source } from '@coppice/provider/adapter';

export interface WorkerClone {
  provider: WorktreeProvider;
  source: Source;
  repo: string;
  /** Git's name for the remote in this clone. */
  remote: string;
}

/** Fails unless each is a clone with a remote. */
export async function openClones(
  repos: Record<string, string>,
  options: ProviderOptions = {},
): Promise<Map<string, WorkerClone>> {
  const provider = new WorktreeProvider(options);
  const clones = new Map<string, WorkerClone>();
  for (const [name, path] of Object.entries(repos)) {
    const source = await openSource(createContext(options), path);
    const { remote } = await openConfiguredRemote(source);
    clones.set(name, { provider, source, repo: source.top ?? source.clone.root, remote });
  }
  return clones;
}

export function findClone(clones: ReadonlyMap<string, WorkerClone>, name: string): WorkerClone {
  const clone = clones.get(name);
  if (clone) return clone;
  const message = `This worker has no clone of "${printable(name)}", only of ${listNames([...clones.keys()])}.`;
  throw new CoppiceError('NO_REMOTE', message, {
    hint: 'Give every worker of a task queue the same names in `repos`.',
  });
}
