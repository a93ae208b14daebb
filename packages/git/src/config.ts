import type { Environment } from './environment.ts';
import { type Git, readFields } from './run.ts';

/** Keys as git prints them: section and name in lower case. The last value of a key wins. */
export type GitConfig = ReadonlyMap<string, string>;

export interface Identity {
  name: string;
  email: string;
}

export const FALLBACK_IDENTITY: Identity = { name: 'Coppice', email: 'coppice@localhost' };

export async function readConfig(git: Git): Promise<GitConfig> {
  return new Map(await readConfigEntries(git, []));
}

/** `source` picks what is read, such as `['--local']` or `['--file', path]`. */
export async function readConfigEntries(git: Git, source: readonly string[]): Promise<[string, string][]> {
  return (await readFields(git, ['config', ...source, '--list', '-z'], { asUser: true })).map(parseEntry);
}

/** The user's own config as it applies in this checkout, with its includes resolved. */
export async function readUserConfig(git: Git): Promise<[string, string][]> {
  const fields = await readFields(git, ['config', '--list', '--show-scope', '-z'], { asUser: true });
  return fields
    .filter((field, at) => at % 2 === 1 && fields[at - 1] === 'global' && !/^include(if)?\./.test(field))
    .map(parseEntry);
}

function parseEntry(entry: string): [string, string] {
  const split = entry.indexOf('\n');
  return split < 0 ? [entry, 'true'] : [entry.slice(0, split), entry.slice(split + 1)];
}

/** The text of a config file with these entries, in this order. */
export function formatConfig(entries: readonly (readonly [string, string])[]): string {
  const quote = (text: string): string => `"${text.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"`;
  return entries
    .map(([key, value]) => {
      const [, section, subsection, name] = /^([^.]*)(?:\.(.*))?\.([^.]*)$/s.exec(key) ?? [];
      return `[${section}${subsection === undefined ? '' : ` ${quote(subsection)}`}]\n\t${name} = ${quote(value)}\n`;
    })
    .join('');
}

/** The variables that add `entries` to the settings that `env` gives every git. */
export function configVariables(env: Environment, entries: readonly (readonly [string, string])[]): Environment {
  if (entries.length === 0) return {};
  const first = Number(env.GIT_CONFIG_COUNT || 0);
  const variables: Environment = { GIT_CONFIG_COUNT: String(first + entries.length) };
  for (const [at, [key, value]] of entries.entries()) {
    variables[`GIT_CONFIG_KEY_${first + at}`] = key;
    variables[`GIT_CONFIG_VALUE_${first + at}`] = value;
  }
  return variables;
}

export function isEnabled(config: GitConfig, key: string): boolean {
  return !/^(false|no|off|0+|)$/i.test(config.get(key) ?? '');
}

export function isSparse(config: GitConfig): boolean {
  return isEnabled(config, 'core.sparsecheckout');
}

export function identityVariables({ name, email }: Identity): Environment {
  return { GIT_AUTHOR_NAME: name, GIT_AUTHOR_EMAIL: email, GIT_COMMITTER_NAME: name, GIT_COMMITTER_EMAIL: email };
}

/** Supplies only the parts of an identity that neither the environment nor the config has. */
export function fillIdentity(config: GitConfig, env: Environment): Environment {
  const filled: Environment = {};
  for (const role of ['author', 'committer']) {
    for (const part of ['name', 'email'] as const) {
      const variable = `GIT_${role}_${part}`.toUpperCase();
      const configured = config.get(`${role}.${part}`) || config.get(`user.${part}`);
      filled[variable] = env[variable] || configured || (part === 'email' && env.EMAIL) || FALLBACK_IDENTITY[part];
    }
  }
  return filled;
}
