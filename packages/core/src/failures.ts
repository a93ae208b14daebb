import { existsSync, mkdirSync, rmdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { CoppiceError, type ErrorCode } from './errors.ts';

type AnyCode = ErrorCode | `E${string}` | 'ABORT_ERR';

/** Gives any thrown value a code and a way out. */
export function toCoppiceError(thrown: unknown): CoppiceError {
  if (thrown instanceof CoppiceError) return thrown;
  const cause = findMkdirCause(thrown);
  const message = messageOf(cause);
  const wrap = (code: ErrorCode, hint: string, text = message): CoppiceError =>
    new CoppiceError(code, text, { hint, cause });
  if (hasCode(cause, 'ABORT_ERR')) return cancelledError(cause);
  if (hasCode(cause, 'ENOSPC', 'EDQUOT')) {
    const hint = 'Free some space, then try again. `coppice prune` reclaims what Coppice no longer needs.';
    return wrap('DISK_FULL', hint, `The disk is full (${message}).`);
  }
  if (hasCode(cause, 'EROFS', 'EACCES', 'EPERM')) {
    const hint = process.env.COPPICE_SANDBOXED
      ? 'This is a sandboxed run, which cannot make, change or end worktrees. Give the command outside the sandbox.'
      : 'Make that path writable, or set COPPICE_HOME to a folder that is.';
    return wrap('NOT_WRITABLE', hint, `A folder that Coppice needs is read-only or off limits (${message}).`);
  }
  if (hasCode(cause, 'ENOENT') && message.includes('uv_cwd')) {
    const hint = 'Change to your checkout, then try again.';
    return wrap('FILE_SYSTEM_ERROR', hint, 'The current folder has been deleted, as a worktree is when its run ends.');
  }
  if (hasCode(cause, 'ERR_INVALID_ARG_TYPE', 'ERR_INVALID_ARG_VALUE')) {
    return wrap('INVALID_ARGUMENT', 'docs/api.md gives the type of each argument.');
  }
  return cause instanceof Error && 'syscall' in cause
    ? wrap('FILE_SYSTEM_ERROR', 'Check that path, and that COPPICE_HOME names a folder, then try again.')
    : wrap('INTERNAL_ERROR', 'This is a fault in Coppice. Please report it with the output of --verbose.');
}

/** Node's recursive mkdir reports a full or read-only disk as ENOENT. Making the first missing folder alone tells which. */
export function findMkdirCause(error: unknown): unknown {
  const { code, syscall, path } = Object(error) as NodeJS.ErrnoException;
  if (code !== 'ENOENT' || syscall !== 'mkdir' || !path) return error;
  let first = path;
  while (dirname(first) !== first && !existsSync(dirname(first))) first = dirname(first);
  try {
    mkdirSync(first);
    rmdirSync(first);
    return error;
  } catch (cause) {
    return cause;
  }
}

/** Runs a public call, so that it only ever rejects with a CoppiceError. */
export async function withCoppiceErrors<T>(call: () => T | Promise<T>): Promise<T> {
  try {
    return await call();
  } catch (error) {
    throw toCoppiceError(error);
  }
}

export function throwIfAborted(signal: AbortSignal | undefined): void {
  if (signal?.aborted) throw signal.reason instanceof CoppiceError ? signal.reason : cancelledError(signal.reason);
}

export function invalidArgument(message: string, hint: string): CoppiceError {
  return new CoppiceError('INVALID_ARGUMENT', message, { hint });
}

export function hasCode(error: unknown, ...codes: AnyCode[]): boolean {
  return error instanceof Error && 'code' in error && codes.some((code) => code === error.code);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : (attempt(() => String(error)) ?? 'an object with no text');
}

function cancelledError(cause: unknown): CoppiceError {
  const hint = 'Start it again when you are ready.';
  return new CoppiceError('CANCELLED', 'The call was cancelled.', { hint, cause });
}

/** Undefined if the operation fails with one of these codes. Every other failure is thrown. */
export function ignoreCodes<T>(codes: readonly AnyCode[], operation: () => T): T | undefined {
  try {
    return operation();
  } catch (error) {
    if (hasCode(error, ...codes)) return undefined;
    throw error;
  }
}

/** Undefined whatever the failure. Prefer `ignoreCodes` or `attemptOrLog`. */
export function attempt<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
