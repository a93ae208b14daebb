import { expandHome, type Logger, realPath, silentLogger } from '@coppice/core';
import type { LongCallOptions, ProviderOptions } from '../types/common.ts';
import type { Settings } from '../types/settings.ts';

/** What a provider knows before it is told of any repository. */
export interface Context {
  home: string;
  logger: Logger;
  overrides: Settings;
}

export function createContext({ home, logger = silentLogger, config = {} }: ProviderOptions): Context {
  const folder = home || process.env.COPPICE_HOME || '~/.coppice';
  return { home: realPath(expandHome(folder)), logger, overrides: config };
}

export function reportStep({ onProgress }: LongCallOptions, step: string, message: string): void {
  onProgress?.({ step, message });
}
