// Handlers for `.catch()` that give a value in place of a failure.
import { type ErrorCode, hasCode, type Logger, messageOf } from '@coppice/core';

/** For a question to which "git cannot tell" is an answer. */
export function ifGitFails<T>(fallback: T): (error: unknown) => T {
  return ifCode('GIT_FAILED', fallback);
}

/** For a step whose failure must not stop its caller. */
export function logFailure(logger: Logger, message: string, facts: object = {}): (error: unknown) => null {
  return (error) => {
    logger.warn({ ...facts, error: messageOf(error) }, message);
    return null;
  };
}

/** For one kind of failure. Any other is thrown. */
export function ifCode<T>(code: ErrorCode, fallback: T): (error: unknown) => T {
  return (error) => {
    if (hasCode(error, code)) return fallback;
    throw error;
  };
}
