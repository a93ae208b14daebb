import { describeUnknownOptions, type OptionNames, printable } from '@coppice/core';
import type { ExecOptions } from './exec-types.ts';

// biome-ignore format: a list of names
const OPTIONS: OptionNames<ExecOptions> = {
  cwd: 0, env: 0, input: 0, stdio: 0, stdoutToStderr: 0, reject: 0, onStart: 0, signal: 0,
};
const STDIO = ['pipe', 'inherit', 'foreground'];

/** For what people know from Node and execa. */
const ADVICE = new Map([
  ['timeout', 'Pass signal: AbortSignal.timeout(milliseconds).'],
  ['cancelSignal', 'Pass it as "signal".'],
  ['shell', "Name one: exec('sh', ['-c', line])."],
  ['stdin', 'Pass "input", or "stdio".'],
  ['maxBuffer', 'The limit on output is fixed.'],
]);

/** The options that `exec()` has, with a warning for whatever else a caller gave. */
export function readExecOptions(given: ExecOptions): ExecOptions & { warnings: string[] } {
  const warnings = describeUnknownOptions('exec', given, OPTIONS, (key) => ADVICE.get(key));
  const { cwd, env, input, stdio, stdoutToStderr, reject, onStart, signal } = given;
  if (stdio !== undefined && !STDIO.includes(stdio)) {
    warnings.push(`stdio: "${printable(String(stdio))}" was taken as "inherit". It can be ${STDIO.join(', ')}.`);
  }
  return { cwd, env, input, stdio, stdoutToStderr, reject, onStart, signal, warnings };
}
