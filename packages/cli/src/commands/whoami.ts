import type { RunInfo } from '@coppice/provider';
import type { CommandSpec } from '../invocation/invocation.ts';
import { describePublished } from '../output/summaries.ts';
import { printLines } from '../terminal/print.ts';

const LABEL_WIDTH = 11;

export const whoami: CommandSpec<object> = {
  name: 'whoami',
  summary: 'show the run that this folder belongs to',
  description: 'Shows the run, its branch, folders and ports. It answers from any subfolder, and needs no variable.',
  examples: ['coppice whoami', 'coppice whoami --json | jq -r .runId'],
  async handle({ provider, repo }) {
    const identity = await provider.whoami({ repo });
    const lines = describe(identity).map(([label = '', value]) => label.padEnd(LABEL_WIDTH) + value);
    return { document: identity, print: () => printLines(lines) };
  },
};

function describe({ runId, branch, state, path, repo, ports, pane, ...rest }: RunInfo): string[][] {
  const named = Object.entries(ports?.named ?? {}).map(([name, port]) => ` ${name}=${port}`);
  return [
    ['run', runId],
    ['branch', branch],
    ['state', state],
    ['worktree', path],
    ['clone', repo],
    ['task', rest.task],
    ['task dir', rest.taskDir],
    ['state dir', rest.stateDir],
    ['tmp dir', rest.tmpDir],
    ...(ports ? [['ports', `${ports.base}-${ports.base + ports.count - 1}${named.join('')}`]] : []),
    ...(rest.sandboxed ? [['sandbox', ['yes', ...rest.published.map(describePublished)].join(', ')]] : []),
    ...(pane ? [['pane', pane]] : []),
  ];
}
