// Every line for a person passes through here, so that no control character in users' text reaches a terminal.
import { type CoppiceError, printable } from '@coppice/core';
import { clearProgress } from './progress.ts';

/** The result of a command, on stdout. */
export function printLines(lines: readonly string[]): void {
  process.stdout.write(lines.map((line) => `${printable(line)}\n`).join(''));
}

/** A path for `$(…)`, which needs it exactly as it is. */
export function printPath(path: string): void {
  process.stdout.write(`${process.stdout.isTTY ? printable(path) : path}\n`);
}

export function printJson(document: object): void {
  const json = JSON.stringify(document, null, 2);
  // JSON leaves these control characters as they are.
  process.stdout.write(
    `${json.replace(/[\x7f-\x9f]/g, (character) => `\\u00${character.charCodeAt(0).toString(16)}`)}\n`,
  );
}

/** A remark on stderr, with indented details. */
export function note(headline: string, details: readonly string[] = []): void {
  clearProgress();
  const lines = [`coppice: ${headline}`, ...details.map((detail) => `  ${detail}`)];
  process.stderr.write(lines.map((line) => `${printable(line)}\n`).join(''));
}

export function printWarnings(warnings: readonly string[]): void {
  for (const warning of warnings) note(`warning: ${warning}`);
}

export function printError(error: CoppiceError, { json, verbose }: { json: boolean; verbose: boolean }): void {
  if (json) printJson({ error });
  else note(`error: ${error.message}`, [error.hint]);
  if (verbose && error.cause instanceof Error) note('caused by', error.cause.stack?.split('\n'));
}
