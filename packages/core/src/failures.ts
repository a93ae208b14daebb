import { CoppiceError, type ErrorCode } from './errors.ts';
import { findMkdirCause } from './mkdir-failure.ts';

/** Gives any thrown value a code and a way out. */
export function toCoppiceError(thrown: unknown): CoppiceError {
  if (thrown instanceof CoppiceError) return thrown;
  const error = findMkdirCause(thrown);
  const cause = error;
  const message = messageOf(error);
  if (hasCode(error, 'ABORT_ERR')) return cancelledError(error);
  if (hasCode(error, 'ENOSPC', 'EDQUOT')) {
    return new CoppiceError('DISK_FULL', `The disk is full (${message}).`, {
      hint: 'Free some space, then try again. `coppice prune` reclaims what Coppice no longer needs.',
      cause,
    });
  }
  if (hasCode(error, 'EROFS', 'EACCES', 'EPERM')) {
    return new CoppiceError('NOT_WRITABLE', `A folder that Coppice needs is read-only or off limits (${message}).`, {
      hint: 'Make that path writable, or set COPPICE_HOME to a folder that is.',
      cause,
    });
  }
  if (hasCode(error, 'ENOENT') && message.includes('uv_cwd')) {
    return new CoppiceError(
      'FILE_SYSTEM_ERROR',
      'The current folder has been deleted, as a worktree is when its run ends.',
      {
        hint: 'Change to your checkout, then try again.',
        cause,
      },
    );
  }
  if (hasCode(error, 'ERR_INVALID_ARG_TYPE', 'ERR_INVALID_ARG_VALUE')) {
    return new CoppiceError('INVALID_ARGUMENT', message, {
      hint: 'docs/api.md gives the type of each argument.',
      cause,
    });
  }
  if (error instanceof Error && 'syscall' in error) {
    return new CoppiceError('FILE_SYSTEM_ERROR', message, {
      hint: 'Check that path, and that COPPICE_HOME names a folder, then try again.',
      cause,
    });
  }
  return new CoppiceError('INTERNAL_ERROR', message, {
    hint: 'This is a fault in Coppice. Please report it with the output of --verbose.',
    cause,
  });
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

export function hasCode(error: unknown, ...codes: (ErrorCode | `E${string}` | 'ABORT_ERR')[]): boolean {
  return error instanceof Error && 'code' in error && codes.some((code) => code === error.code);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

function cancelledError(cause: unknown): CoppiceError {
  return new CoppiceError('CANCELLED', 'The call was cancelled.', {
    hint: 'Start it again when you are ready.',
    cause,
  });
}

export function attempt<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
