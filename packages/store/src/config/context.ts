import { expandHome, invalidArgument, type Logger, realPath, silentLogger } from '@coppice/core';
import type { LongCallOptions, ProviderOptions } from '../types/common.ts';
import type { Settings } from '../types/settings.ts';

/** What a provider knows before it is told of any repository. */
export interface Context {
  home: string;
  logger: Logger;
  overrides: Settings;
  onEvent?: ProviderOptions['onEvent'];
}

export function createContext({ home, logger = silentLogger, config = {}, onEvent }: ProviderOptions): Context {
  if (onEvent !== undefined && typeof onEvent !== 'function')
    throw invalidArgument('onEvent must be a function.', 'For example: onEvent: (event) => log.info(event).');
  const folder = home || process.env.COPPICE_HOME || '~/.coppice';
  return { home: realPath(expandHome(folder)), logger, overrides: config, onEvent };
}

export function reportStep({ onProgress }: LongCallOptions, step: string, message: string): void {
  onProgress?.({ step, message });
}
