import { printable, shellWord } from '@coppice/core';
import type { LandOptions, SkipReason } from '@coppice/store';
import { keepLog } from './check.ts';
import type { LandJob, Obstacle } from './job.ts';

type Commands = Record<'name' | 'land' | 'sync', string>;

/** What to do before landing again. */
const WAYS_OUT: Partial<Record<SkipReason, (commands: Commands) => string>> = {
  conflict: ({ sync }) => `Settle it with \`${sync} --resolve\`, or \`${sync} --resolve -- <agent>\`.`,
  'check-failed': ({ name, sync }) =>
    `Bring it up to date with \`${sync} --no-replay\`, and mend it with \`coppice run --branch ${name} -- <command>\`.`,
  'needs-baseline': ({ sync }) =>
    `Commit that work of yours, or take the branch off it with \`${sync} --no-replay --resolve\`.`,
  'checkout-conflict': () => 'Commit, stash or move those files.',
  held: ({ name }) => `Let that run end. If it is over, \`coppice finalize ${name}\` delivers it.`,
  'not-ready': ({ name }) =>
    `Look at it in \`coppice path ${name}\`, and deliver it with \`coppice finalize ${name}\`.`,
  'target-moving': () => 'Let whatever keeps moving it end.',
};

/** For a branch that landing again would not help. */
const OTHER_WAYS: Partial<Record<SkipReason, (commands: Commands) => string>> = {
  empty: ({ name }) => `\`coppice discard ${name}\` removes it.`,
  'no-target': ({ name }) => `Name one: \`coppice land ${name} --onto <branch>\`.`,
  'not-found': () => '`coppice status` shows the runs of this clone.',
  'taken-over': ({ name }) =>
    `\`coppice diff ${name}\` shows its work here, and \`coppice discard ${name}\` saves and removes it.`,
  'undoes-commits': ({ name, land }) =>
    `Look at \`coppice diff ${name}\`. If that is meant, \`${land} --allow-undo\` lands it.`,
};

export function skipBranch({ clone, options, result }: LandJob, branch: string, obstacle: Obstacle): void {
  const { reason, message, files = [], output = [] } = obstacle;
  const name = quote(branch);
  const onto = options.onto === undefined ? '' : ` --onto ${quote(options.onto)}`;
  const commands = {
    name,
    sync: `coppice sync ${name}${onto}`,
    land: `coppice land ${name}${onto}${repeatFlags(options)}`,
  };
  const hint =
    OTHER_WAYS[reason]?.(commands) ?? `${obstacle.hint ?? WAYS_OUT[reason]?.(commands)} Then \`${commands.land}\`.`;
  const log = obstacle.log ? keepLog(clone, branch, obstacle.log) : null;
  result.skipped.push({ branch, reason, files, message, hint, log, output });
}

/** So that the command in a hint lands the branch as this one would have. */
function repeatFlags({ check, checkTimeout, squash, message, push, allowUndo }: LandOptions): string {
  const flags = [
    typeof check === 'string' && `--check ${quote(check)}`,
    check === false && '--no-check',
    checkTimeout !== undefined && `--check-timeout ${quote(String(checkTimeout))}`,
    squash && '--squash',
    message !== undefined && `--message ${quote(message)}`,
    push && (push === true ? '--push' : `--push --remote ${quote(push)}`),
    allowUndo && '--allow-undo',
  ];
  return flags.map((flag) => (flag ? ` ${flag}` : '')).join('');
}

function quote(word: string): string {
  return printable(shellWord(word));
}
