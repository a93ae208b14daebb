import { existsSync, mkdirSync, rmdirSync } from 'node:fs';
import { dirname } from 'node:path';

/** Node's recursive mkdir reports a full or read-only disk as ENOENT. Making the first missing folder alone tells which. */
export function findMkdirCause(error: unknown): unknown {
  const { code, syscall, path } = Object(error) as NodeJS.ErrnoException;
  if (code !== 'ENOENT' || syscall !== 'mkdir' || !path) return error;
  let first = path;
  while (dirname(first) !== first && !existsSync(dirname(first))) first = dirname(first);
  try {
    mkdirSync(first);
    rmdirSync(first);
    return error;
  } catch (cause) {
    return cause;
  }
}
