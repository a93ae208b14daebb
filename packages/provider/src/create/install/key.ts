import { createHash } from 'node:crypto';
import { dirname } from 'node:path';
import { readIfPresent } from '@coppice/core';
import { describeWriter } from '../../pool/conditions.ts';
import { readInputs } from './inputs.ts';
import type { InstallJob } from './job.ts';
import { describeToolchain } from './toolchain.ts';

/** These make a package manager install other packages. */
const DECIDING_VARIABLE =
  /^(NODE_ENV|(p?npm_config|YARN)_(production|omit|include|arch|platform|os|cpu|libc|ignore_scripts|legacy_peer_deps|node_linker)|BUNDLE_(WITH|WITHOUT|ONLY)|UV_NO_(DEV|EDITABLE|GROUP)|PIP_(NO_DEPS|CONSTRAINT))$/i;
/** These differ from run to run, and say only where things are. */
const PLACE_VARIABLE = /^(COPPICE_\w+|PWD|OLDPWD|HOME|PATH|TMPDIR|XDG_\w+)$/;

export type Key = { key: string; inputs: string[]; copied: ReadonlyMap<string, string> };

/** `key` is the same whenever the install would make the same files. `made` are the paths that it has made here already. */
export async function readKey(job: InstallJob, made: readonly string[]): Promise<Key> {
  const { config } = job.request;
  const { hashed, copied } = await readInputs(job, made);
  const inputs = hashed.map(([path]) => path);
  const used = new Set(JSON.stringify(config.install.run).match(/(?<=\$\{?)\w+/g));
  const isDeciding = (name: string): boolean =>
    DECIDING_VARIABLE.test(name) ||
    (used.has(name) && !PLACE_VARIABLE.test(name) && !config.ports.names.includes(name));
  const facts = [
    config.install.run,
    hashed,
    [process.platform, process.arch, readIfPresent('/etc/os-release'), describeWriter()],
    await describeToolchain(job, inputs),
    Object.entries(job.equipment.env)
      .filter(([name]) => isDeciding(name))
      .sort(),
    // Then two worktrees' paths differ only in their last name, and relative paths that lead out mean the same in both.
    dirname(job.run.record.path),
  ];
  return { key: createHash('sha256').update(JSON.stringify(facts)).digest('hex').slice(0, 32), inputs, copied };
}

/**
 * The names of the entries that this run may use. It writes only the last.
 * An install with a private home names that home, and a sandboxed one may have run code that was kept in for a reason.
 * So a result passes only to runs that are as isolated as its own, or more.
 */
export function entryNames({ request: { config }, equipment }: InstallJob, key: string): string[] {
  const names = [key, `${key}-private`, `${key}-sandbox`];
  if (equipment.given.sandbox) return names;
  return names.slice(0, config.privateHome ? 2 : 1);
}
