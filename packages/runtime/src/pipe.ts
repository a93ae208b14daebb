// The "pipes" that Node gives a child are sockets, on which `echo x > /dev/stderr` fails. A file would be emptied by it.
import { execFileSync } from 'node:child_process';
import { closeSync, constants, openSync, readSync } from 'node:fs';
import { join } from 'node:path';
import { ignoreCodes, removeFile } from '@coppice/core';

/** A real pipe. Its writers wait while it is full. */
export interface Pipe {
  path: string;
  /** Never waits. The bytes are valid until the next read, and empty if none are waiting. */
  read(): Buffer;
  close(): void;
}

/** `folder` must be private to the user. */
export function openPipe(folder: string): Pipe {
  const path = join(folder, 'pipe');
  execFileSync('mkfifo', [path]);
  const readEnd = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
  const buffer = Buffer.allocUnsafe(65_536);
  return {
    path,
    read: () => buffer.subarray(0, ignoreCodes(['EAGAIN'], () => readSync(readEnd, buffer)) ?? 0),
    close: () => {
      removeFile(path);
      closeSync(readEnd);
    },
  };
}
