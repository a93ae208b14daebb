import { spawn } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { isPresent } from '@coppice/core';
import { emptyRemovedFolder } from './chores.ts';

export function startJanitor(home: string): void {
  const script = fileURLToPath(new URL('janitor.js', import.meta.url));
  // A program that bundles Coppice has no such file.
  if (!isPresent(script)) {
    emptyRemovedFolder(home);
    return;
  }
  const options = {
    cwd: '/',
    env: { ELECTRON_RUN_AS_NODE: '1' },
    stdio: 'ignore',
    detached: true,
    windowsHide: true,
  } as const;
  spawn(process.execPath, [script, home], options)
    .on('error', () => emptyRemovedFolder(home))
    .unref();
}
