import { listNames } from '@coppice/core';
import type { Initialized } from '@coppice/provider';
import type { CommandSpec } from '../invocation/invocation.ts';
import { note, printLines, shortPath } from '../terminal/print.ts';

export const init: CommandSpec<object> = {
  name: 'init',
  summary: 'write a .coppice.yaml that fits this repository',
  description:
    'Finds the package managers, .env files, tests and dependencies on ../sibling folders, and writes settings for them. It never overwrites a file.',
  examples: ['coppice init'],
  async handle({ provider, repo }) {
    const result = await provider.init({ repo });
    return { document: result, warnings: result.warnings, print: () => printInitialized(result) };
  },
};

function printInitialized({ path, written, content, projects, settings }: Initialized): void {
  const found = listNames(projects.map(({ tool, folder }) => (folder === '.' ? tool : `${tool} in ${folder}`)));
  note(written ? `wrote ${shortPath(path)}${found && ` for ${found}`}:` : 'this is what init would have written:');
  printLines(content.trimEnd().split('\n'));
  if (written)
    note(
      `look it over and commit it${settings.install ? '; `coppice warm` then installs ahead of the first run' : ''}`,
    );
}
