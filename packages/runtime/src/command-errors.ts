import { basename } from 'node:path';
import { CoppiceError, count, messageOf, printable, shellWord } from '@coppice/core';
import type { Command } from './confinement.ts';
import type { ExecResult } from './exec-options.ts';
import { MOST_CHARACTERS, type Output } from './output.ts';

/** By default, this process's own program and script. */
export function describeCommand(
  words: readonly string[] = process.argv.slice(0, 2).map((word) => basename(word)),
): string {
  return words.map(shellWord).join(' ');
}

export function cannotStart(file: string, cause: { code?: string | undefined }, hint?: string): CoppiceError {
  const missing = cause.code === 'ENOENT';
  const why = missing ? 'no such program was found' : `it cannot be executed (${cause.code})`;
  return new CoppiceError('COMMAND_NOT_FOUND', `Could not start ${printable(shellWord(file))}: ${why}.`, {
    hint: hint ?? "Check its name, its mode and PATH. No shell is used; for pipes or && give one: sh -c '…'.",
    exitCode: missing ? 127 : 126,
    cause,
  });
}

export function commandFailed(command: Command, { signal, ...fields }: ExecResult): CoppiceError {
  const how = signal ? `was ended by ${signal}` : `exited with status ${fields.exitCode}`;
  return new CoppiceError('COMMAND_FAILED', `${nameOf(command)} ${how}.`, {
    hint: 'Its output is in the stdout and stderr fields. Pass reject: false to get a result in place of this error.',
    ...fields,
  });
}

export function tooMuchOutput(command: Command, { overflowed }: Output): CoppiceError {
  const what = `wrote more than the limit of ${count(MOST_CHARACTERS, 'character')} to ${overflowed}`;
  return new CoppiceError('OUTPUT_LIMIT', `${nameOf(command)} ${what}, and was ended.`, {
    hint: "Read it as it comes with onLine or onChunk, have it write to a file, or pass stdio: 'inherit'.",
  });
}

/** Its status is the one that timeout(1) gives. */
export function timedOut(command: Command, timeoutMs: number): CoppiceError {
  const message = `${nameOf(command)} ran longer than its timeout of ${timeoutMs / 1000}s, and was ended.`;
  return new CoppiceError('COMMAND_TIMEOUT', message, { hint: 'Give it longer, or 0 for no limit.', exitCode: 124 });
}

export function readerFailed(command: Command, cause: unknown): CoppiceError {
  const message = `${nameOf(command)} was ended, because the function that read its output threw: ${messageOf(cause)}`;
  return new CoppiceError('CANCELLED', message, { hint: 'The cause of this error is what it threw.', cause });
}

/** A copy, since the reason of a signal is shared by all the commands that it ends. */
export function withOutput(error: CoppiceError, { stdout, stderr }: Output): CoppiceError {
  const { code, message, ...fields } = error.toJSON();
  return new CoppiceError(code, message, { ...fields, stdout, stderr, cause: error.cause });
}

function nameOf({ file, args }: Command): string {
  return printable(describeCommand([file, ...args]));
}
