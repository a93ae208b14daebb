import { hasCode, messageOf } from '@coppice/core';
import { configVariables, type Git, type GitConfig, isEnabled, stagePaths } from '@coppice/git';

/**
 * As `stagePaths`. If a clean filter fails that is not `required`, git takes the file as it is, with whatever the
 * filter was to take out or encrypt. So filters are first tried as required, and a failure is noted in `failures`.
 */
export async function stageThroughFilters(
  git: Git,
  config: GitConfig,
  paths: readonly string[],
  failures: string[],
): Promise<string[]> {
  const optional = [...config].flatMap(([key, command]) => {
    const filter = /^(filter\..+)\.(clean|process)$/.exec(key)?.[1];
    return filter && command && !isEnabled(config, `${filter}.required`)
      ? [[`${filter}.required`, 'true'] as const]
      : [];
  });
  try {
    return await stagePaths({ ...git, env: { ...git.env, ...configVariables(git.env, optional) } }, paths);
  } catch (error) {
    if (optional.length === 0 || !hasCode(error, 'GIT_FAILED')) throw error;
    const refused = await stagePaths(git, paths);
    failures.push(messageOf(error));
    return refused;
  }
}
