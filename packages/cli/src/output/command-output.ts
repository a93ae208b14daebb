import { stripVTControlCharacters } from 'node:util';
import { hasCode, printable } from '@coppice/core';

export interface CommandOutput {
  /** Resolves when stdout has taken the bytes. */
  write(bytes: Uint8Array): Promise<void>;
  /** Aborted once nobody reads stdout any more. */
  closed: AbortSignal;
}

/** Puts what a command once wrote on stdout: exactly for a pipe or a file, and as plain text for a terminal. */
export function openCommandOutput(): CommandOutput {
  const closed = new AbortController();
  const decoder = new TextDecoder();
  const forTerminal = (bytes: Uint8Array): string =>
    stripVTControlCharacters(decoder.decode(bytes, { stream: true }))
      .replace(/\r+\n?/g, '\n')
      .replace(/[^\n\t]+/g, printable);
  return {
    closed: closed.signal,
    write: (bytes) =>
      new Promise((resolve, reject) => {
        process.stdout.write(process.stdout.isTTY ? forTerminal(bytes) : bytes, (error) => {
          if (hasCode(error, 'EPIPE', 'ECONNRESET')) closed.abort();
          if (error) reject(error);
          else resolve();
        });
      }),
  };
}
