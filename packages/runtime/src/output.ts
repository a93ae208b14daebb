import type { ChildProcess } from 'node:child_process';

/** For stdout and stderr each. Far below the longest string that Node can hold. */
export const MOST_CHARACTERS = 100_000_000;
/** How long output may still arrive from a process that the command left running. */
const GRACE_MS = 200;
const STILL_OPEN =
  'a process that the command left running still had it open. Have the command wait for that process, or send its output to a file.';

export interface Output {
  stdout: string;
  stderr: string;
  /** The stream that went past the limit. Its text is then only the beginning. */
  overflowed?: 'stdout' | 'stderr';
  warnings: string[];
}

/** Fills the result as a command's piped output arrives. Calls `onOverflow` once, when it can keep no more. */
export function collectOutput(child: Pick<ChildProcess, 'stdout' | 'stderr' | 'once'>, onOverflow: () => void): Output {
  const output: Output = { stdout: '', stderr: '', warnings: [] };
  for (const name of ['stdout', 'stderr'] as const) {
    const stream = child[name];
    if (!stream) continue;
    stream.setEncoding('utf8').on('data', (text: string) => {
      if (output.overflowed) return;
      if (output[name].length + text.length <= MOST_CHARACTERS) output[name] += text;
      else {
        output.overflowed = name;
        onOverflow();
      }
    });
    const close = (): void => {
      if (!stream.readableEnded) output.warnings.push(`${name} may be incomplete: ${STILL_OPEN}`);
      stream.destroy();
    };
    // The immediate comes after the loop has read what is waiting in the pipe.
    child.once('exit', () => setTimeout(() => setImmediate(close), GRACE_MS).unref());
  }
  return output;
}
