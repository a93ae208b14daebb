import { delimiter } from 'node:path';
import type { Environment } from '@coppice/git';
import { expandTemplate, type Template } from './templates.ts';

export interface EnvironmentPlan {
  /** The caller's environment. */
  inherited: Environment;
  /** The run's id, branch and ports: what no other run may have. */
  identity: Environment;
  /** Its folders and the like, which a run that is started inside it may go on using. */
  inheritable: Environment;
  templates: readonly Template[];
  /** The folder of the guards, if there are any. */
  guards: string | undefined;
}

export interface RunEnvironment {
  /** The variables that Coppice sets. */
  variables: Environment;
  /** The whole environment of the run's processes. */
  env: Environment;
}

/** Lists the variables that settings made from a run's identity, so that a run inside it can drop them. */
const OWN_NAMES = 'COPPICE_RUN_VARIABLES';

export function buildEnvironment(plan: EnvironmentPlan): RunEnvironment {
  const inherited = withoutOuterRun(plan.inherited);
  const variables = { ...plan.inheritable, ...plan.identity };
  const own = new Set(Object.keys(plan.identity));
  for (const template of plan.templates) {
    const { value, uses } = expandTemplate(template, { ...inherited, ...variables });
    variables[template.name] = value;
    if (template.name !== 'PATH' && uses.some((name) => own.has(name))) own.add(template.name);
  }
  const names = [...own].filter((name) => !name.startsWith('COPPICE_'));
  if (names.length > 0) variables[OWN_NAMES] = names.join(',');
  if (plan.guards) variables.PATH = putFirstOnPath(plan.guards, variables.PATH ?? inherited.PATH);
  return { variables, env: { ...inherited, ...variables } };
}

export function withoutOuterRun(env: Environment): Environment {
  const rest = { ...env };
  for (const name of [OWN_NAMES, ...(env[OWN_NAMES]?.split(',') ?? [])]) delete rest[name];
  return rest;
}

export function putFirstOnPath(folder: string, path = '/usr/bin:/bin'): string {
  return [folder, ...path.split(delimiter).filter((other) => other !== folder)].join(delimiter);
}

/** The pair by which a run's processes are found. */
export function markOf(runId: string): string {
  return `COPPICE_RUN_ID=${runId}`;
}
