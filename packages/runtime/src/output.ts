import type { ChildProcess } from 'node:child_process';

/** For stdout and stderr each. Far below the longest string that Node can hold. */
export const MOST_CHARACTERS = 100_000_000;

export interface Output {
  stdout: string;
  stderr: string;
  /** The stream that went past the limit. Its text is then only the beginning. */
  overflowed?: 'stdout' | 'stderr';
}

/** Fills the result as a command's piped output arrives. Calls `onOverflow` once, when it can keep no more. */
export function collectOutput(child: Pick<ChildProcess, 'stdout' | 'stderr'>, onOverflow: () => void): Output {
  const output: Output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr'] as const) {
    child[name]?.setEncoding('utf8').on('data', (text: string) => {
      if (output.overflowed) return;
      if (output[name].length + text.length <= MOST_CHARACTERS) output[name] += text;
      else {
        output.overflowed = name;
        onOverflow();
      }
    });
  }
  return output;
}
