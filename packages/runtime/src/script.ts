import { closeSync, openSync, readSync } from 'node:fs';
import { StringDecoder } from 'node:string_decoder';
import { stripVTControlCharacters } from 'node:util';
import { attempt, hasCode, messageOf } from '@coppice/core';
import type { Command, CommandRunner } from './runner.ts';

export interface Script extends Pick<Command, 'cwd' | 'env' | 'signal'> {
  /** A line for the shell, or a program and its arguments. */
  command: string | readonly string[];
  /** Where the output is kept. A pipe would break under a server that the command leaves running. */
  log: string;
  onLine: (line: string) => void;
}

const POLL_MS = 50;
const LONGEST_LINE = 1 << 16;

/** Runs a command from the settings, reports its output as it comes, and returns its exit status. */
export async function runScript(runner: CommandRunner, { command, log, onLine, ...place }: Script): Promise<number> {
  const [file = '', ...args] = typeof command === 'string' ? [...shell(), command] : command;
  const logFile = openSync(log, 'ax+');
  const report = followLines(logFile, onLine);
  // A throw from a timer would end the process. The last report, below, is not guarded.
  const polling = setInterval(() => attempt(() => report(false)), POLL_MS);
  try {
    return (await runner.exec({ ...place, file, args, logFile, reject: false })).exitCode;
  } catch (error) {
    if (!hasCode(error, 'COMMAND_NOT_FOUND')) throw error;
    onLine(messageOf(error));
    return 127;
  } finally {
    clearInterval(polling);
    report(true);
    closeSync(logFile);
  }
}

/** With `-e`, a script of several lines stops at the first that fails. */
function shell(): string[] {
  return process.platform === 'win32' ? ['cmd.exe', '/d', '/s', '/c'] : ['/bin/sh', '-e', '-c', '--'];
}

function followLines(file: number, onLine: (line: string) => void): (isLast: boolean) => void {
  const decoder = new StringDecoder();
  const buffer = Buffer.alloc(1 << 16);
  let position = 0;
  let unfinished = '';
  return (isLast) => {
    for (let size = buffer.length; size === buffer.length; position += size) {
      size = readSync(file, buffer, 0, buffer.length, position);
      const lines = (unfinished + decoder.write(buffer.subarray(0, size))).split(/[\r\n]/);
      unfinished = lines.pop() ?? '';
      if (unfinished.length > LONGEST_LINE || (isLast && size < buffer.length)) {
        lines.push(unfinished);
        unfinished = '';
      }
      for (const line of lines.map(stripVTControlCharacters)) if (line !== '') onLine(line.replaceAll('\t', '  '));
    }
  };
}
