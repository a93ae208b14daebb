// Every line for a person passes through here, so that no control character in users' text reaches a terminal.
import { homedir } from 'node:os';
import { sep } from 'node:path';
import { type CoppiceError, printable } from '@coppice/core';
import { clearProgress } from './progress.ts';
import { writeStderr } from './stderr.ts';
import { hasColor, type Line, renderLine, type Style } from './style.ts';

/** The result of a command, on stdout. */
export function printLines(lines: readonly Line[], color: boolean = hasColor(process.stdout)): void {
  process.stdout.write(render(lines, color));
}

/** A path for `$(…)`, which needs it exactly as it is. */
export function printPath(path: string): void {
  process.stdout.write(`${process.stdout.isTTY ? printable(path) : path}\n`);
}

export function printJson(document: object): void {
  // JSON.stringify leaves these control characters as they are.
  const json = JSON.stringify(document, null, 2).replace(
    /[\x7f-\x9f]/g,
    (one) => `\\u00${one.charCodeAt(0).toString(16)}`,
  );
  process.stdout.write(`${json}\n`);
}

/** A remark on stderr, with indented details. */
export function note(headline: Line, details: readonly Line[] = []): void {
  clearProgress();
  const lines = [
    [{ text: 'coppice: ', style: 'dim' } as const, headline].flat(),
    ...details.map((detail) => ['  ', detail].flat()),
  ];
  writeStderr(render(lines, hasColor(process.stderr)));
}

export function printWarnings(warnings: readonly string[]): void {
  for (const warning of warnings) note(labelled('warning', 'yellow', warning));
}

export function printError(error: CoppiceError, { json, verbose }: { json: boolean; verbose: boolean }): void {
  if (!json) printWarnings(error.warnings ?? []);
  if (json) printJson({ error });
  else note(labelled('error', 'red', error.message), [error.hint]);
  if (verbose && error.cause instanceof Error) note('caused by', error.cause.stack?.split('\n'));
}

export function shortPath(path: string): string {
  const home = homedir();
  return path.startsWith(home + sep) ? `~${path.slice(home.length)}` : path;
}

function labelled(label: string, style: Style, text: string): Line {
  return [{ text: `${label}:`, style }, ` ${text}`];
}

function render(lines: readonly Line[], color: boolean): string {
  return lines.map((line) => `${renderLine(line, color)}\n`).join('');
}
