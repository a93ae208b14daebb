// Git normally has no terminal, so a signing key whose passphrase no agent holds cannot be used.
import { readlinkSync } from 'node:fs';
import { isatty } from 'node:tty';
import { CoppiceError, ifPresent, messageOf, preparePrompt } from '@coppice/core';
import { readConfig } from './config.ts';
import type { Environment } from './environment.ts';
import type { Git } from './run.ts';

/** The variables with which a signing program can ask on the terminal. Undefined if it must not ask. */
export function findPromptVariables({ env }: Git): Environment | undefined {
  const isDeclined = /^(0|false|no|off)$/i.test(env.GIT_TERMINAL_PROMPT ?? '');
  if (isDeclined || !isatty(0) || !isatty(2) || !preparePrompt()) return undefined;
  // GnuPG's agent asks on the device that this names. Only Linux says which that is.
  const device = env.GPG_TTY || ifPresent(() => readlinkSync('/proc/self/fd/0'));
  return device ? { GPG_TTY: device } : {};
}

export async function signingFailed(git: Git, cause: unknown): Promise<CoppiceError> {
  const isSsh = (await readConfig(git)).get('gpg.format') === 'ssh';
  const unlock = isSsh ? 'give it to ssh-agent with `ssh-add`' : 'give it to gpg-agent by signing something';
  const message = `The commit could not be signed, as commit.gpgSign demands (${messageOf(cause)}).`;
  const hint =
    `If the key has a passphrase, ${unlock}, or run \`coppice finalize\` on a terminal, where it asks for it. ` +
    'Otherwise check user.signingKey.';
  return new CoppiceError('GIT_FAILED', message, { hint, cause });
}
