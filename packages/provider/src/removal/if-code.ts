import { type ErrorCode, hasCode } from '@coppice/core';

/** A handler for `.catch()` that gives `fallback` in place of one kind of failure. */
export function ifCode<T>(code: ErrorCode, fallback: T): (error: unknown) => T {
  return (error) => {
    if (hasCode(error, code)) return fallback;
    throw error;
  };
}
