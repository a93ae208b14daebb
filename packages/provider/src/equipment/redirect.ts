import { listNames, printable } from '@coppice/core';
import type { Environment } from '@coppice/git';
import { redirectVariables } from '@coppice/runtime';
import type { CreateRequest, Run } from '@coppice/store';
import type { Equipment } from './equipment.ts';
import { saveRunVariables } from './run-variables.ts';
import { planTeardown } from './teardown.ts';
import { describeEnvironment } from './variables.ts';

type Creating = { request: CreateRequest; run: Run; equipment: Equipment };

/**
 * Points inherited variables that lead into the source at the same places in the worktree, and names those that have
 * none. That is done before `prepare`, which must not install into the source, and again after it has made what it makes.
 */
export async function withRedirectedVariables<T>(creating: Creating, prepare: () => Promise<T>): Promise<T> {
  const { request, run } = creating;
  const { source, config } = request;
  if (!source.top || source.top === run.record.path) return prepare();
  const places = { source: source.top, worktree: run.record.path, except: [source.commonDir, run.clone.context.home] };
  const isUnfinished = config.setup.length + config.install.run.length > 0;
  const early = isUnfinished ? redirectVariables(run.clone.git.env, { ...places, isUnfinished }).changed : {};
  setVariables(creating, early);
  const result = await prepare();

  const { changed, remaining } = redirectVariables(run.clone.git.env, { ...places, isUnfinished: false });
  const restored = Object.fromEntries(Object.keys(early).map((name) => [name, run.clone.git.env[name] ?? '']));
  setVariables(creating, { ...restored, ...changed });
  const { env } = creating.equipment;
  // A setting may have replaced the variable.
  const named = [...remaining].filter(([name]) => env[name]?.includes(changed[name] ?? run.clone.git.env[name] ?? ''));
  if (named.length > 0) {
    const list = named.map(
      ([name, paths]) =>
        `${printable(name)} (${listNames(
          paths.map((path) => path || '.'),
          3,
        )})`,
    );
    run.warnings.push(
      `These variables lead to your checkout itself, or to places in it that the worktree lacks, so the run may use or change your files: ${list.join(', ')}. ` +
        'Unset them, or have `install`, `setup` or `copyFiles` in .coppice.yaml make those places. `--env NAME=PATH` passes one on purpose.',
    );
  }
  return result;
}

function setVariables({ request: { config }, run, equipment }: Creating, redirected: Environment): void {
  if (Object.keys(redirected).length === 0) return;
  run.clone.context.logger.debug({ names: Object.keys(redirected) }, 'pointed variables into the worktree');
  const { variables } = describeEnvironment(run, equipment.given, config, redirected);
  // Templates may be made from them.
  for (const name of [...Object.keys(redirected), ...config.env.map((template) => template.name)])
    equipment.env[name] = equipment.variables[name] = variables[name] ?? '';
  planTeardown(config, equipment);
  saveRunVariables(equipment);
}
