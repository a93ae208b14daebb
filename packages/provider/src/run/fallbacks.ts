// Handlers for `.catch()` that give a value in place of a failure.
import { hasCode, type Logger, messageOf } from '@coppice/core';

/** For a question to which "git cannot tell" is an answer. Any other failure is thrown. */
export function ifGitFails<T>(fallback: T): (error: unknown) => T {
  return (error) => {
    if (hasCode(error, 'GIT_FAILED')) return fallback;
    throw error;
  };
}

/** For a step whose failure must not stop its caller. */
export function logFailure(logger: Logger, message: string, facts: object = {}): (error: unknown) => null {
  return (error) => {
    logger.warn({ ...facts, error: messageOf(error) }, message);
    return null;
  };
}
