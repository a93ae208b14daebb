import { delimiter } from 'node:path';
import { CoppiceError, didYouMean, printable } from '@coppice/core';
import type { Environment } from '@coppice/git';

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

export interface Template {
  name: string;
  template: string;
  /** The settings file or the option that it comes from. */
  origin: string;
}

const REFERENCE =
  /\$(?:\$|(?<bare>[A-Za-z_]\w*)|\{(?<braced>\w+)(?::-(?<fallback>(?:[^$}]|\$\$|\$\{[^{}]*\}|\$(?![${]))*))?\}|\{)/g;

/** Replaces `$NAME`, `${NAME}`, `${NAME:-fallback}` and `$$`. `uses` are the variables that went into the value. */
export function expandTemplate(
  { name, template, origin }: Template,
  known: Record<string, string>,
): { value: string; uses: string[] } {
  const uses: string[] = [];
  const refuse = (why: string): CoppiceError =>
    new CoppiceError('INVALID_CONFIG', `"env.${name}", from ${printable(origin)}, ${why}`, {
      hint: `Write \${NAME} for a variable, \${NAME:-text} for one that may be unset, and $$ for a dollar sign.`,
    });
  const expand = (match: string, bare?: string, braced?: string, fallback?: string): string => {
    if (match === '$$') return '$';
    const used = bare ?? braced;
    if (used === undefined) throw refuse(`has a \${ that is not followed by a variable's name and }.`);
    uses.push(used);
    const found = Object.hasOwn(known, used) ? known[used] : undefined;
    const text = fallback === undefined ? found : found || fallback.replace(REFERENCE, expand);
    if (text === undefined) throw refuse(`uses ${used}, which is not set.${didYouMean(used, Object.keys(known))}`);
    return text;
  };
  return { value: template.replace(REFERENCE, expand), uses };
}
