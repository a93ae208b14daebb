import { count, formatBytes } from '@coppice/core';
import type { InstallInfo } from '@coppice/provider';

/** One line, or none if the cache is empty. */
export function describeInstalls(installs: readonly InstallInfo[]): string[] {
  const size = formatBytes(installs.reduce((sum, { bytes }) => sum + bytes, 0));
  return installs.length > 0 ? [`${count(installs.length, 'install')} in the cache, taking ${size}.`] : [];
}
