import { messageOf } from './failures.ts';

/** The part of pino's interface that Coppice uses; a pino logger fits as it is. */
export interface Logger {
  debug(fields: object, message: string): void;
  info(fields: object, message: string): void;
  warn(fields: object, message: string): void;
}

export const silentLogger: Logger = { debug() {}, info() {}, warn() {} };

/** For a step whose failure must not stop its caller: logs `message` with the error, and returns undefined. */
export function attemptOrLog<T>(logger: Logger, message: string, step: () => T): T | undefined {
  try {
    return step();
  } catch (error) {
    logger.warn({ error: messageOf(error) }, message);
    return undefined;
  }
}
