// Reads a command's piped output.
//   1. Each chunk is added to the result, and queued for the caller's readers, if it has any.
//   2. While the queue has chunks the pipes are paused, so a command that writes faster than it is read has to wait.
//   3. Once the command has exited, the pipes are read without a pause and then closed, since a process that it left
//      running may keep them open for good. The readers get the rest of the queue at their own pace.
import type { ChildProcess } from 'node:child_process';
import { StringDecoder } from 'node:string_decoder';
import type { ExecOptions } from './exec-options.ts';
import { splitIntoLines } from './lines.ts';

/** For stdout and stderr each. Far below the longest string that Node can hold. */
export const MOST_CHARACTERS = 100_000_000;
/** How much of the end of each stream is kept when the caller reads it as it comes. */
const TAIL_CHARACTERS = 65_536;
/** How long output may still arrive from a process that the command left running. */
const GRACE_MS = 200;
/** How much is queued in that time. A pipe holds far less, so the command's own output always fits. */
const MOST_QUEUED_BYTES = 32 << 20;
const STILL_OPEN =
  'a process that the command left running still had it open. Have the command wait for that process, or send its output to a file.';

type StreamName = 'stdout' | 'stderr';
type Child = Pick<ChildProcess, StreamName | 'once'>;
type Readers = Pick<ExecOptions, 'onLine' | 'onChunk'>;

export interface Output {
  stdout: string;
  stderr: string;
  /** The stream that went past the limit. Its text is then only the beginning. */
  overflowed?: StreamName;
  /** What a reader threw. */
  failure?: { cause: unknown };
  warnings: string[];
  /** Once the pipes have closed: resolves when the readers have had everything, or when `stop` aborts. */
  finish(): Promise<void>;
}

/** Fills the result as the output arrives. Aborts `stop` if it can keep no more, or if a reader throws. */
export function collectOutput(child: Child, readers: Readers, stop: AbortController): Output {
  const isStreamed = Boolean(readers.onLine ?? readers.onChunk);
  const flushes: (() => void)[] = [];
  const output: Output = { stdout: '', stderr: '', warnings: [], finish };
  const stopped = new Promise((resolve) => stop.signal.addEventListener('abort', resolve));
  let queue = Promise.resolve();
  let queuedBytes = 0;
  let hasExited = false;
  let isFinished = false;

  async function finish(): Promise<void> {
    for (const flush of flushes) flush();
    // A reader that does not wait still gets the last lines of a command that was stopped.
    await Promise.race([queue, stopped.then(() => new Promise((resolve) => setImmediate(resolve)))]);
    isFinished = true;
  }

  async function deliver(name: StreamName, chunk: Buffer | undefined, lines: readonly string[]): Promise<void> {
    try {
      if (chunk && !output.failure && !isFinished) await readers.onChunk?.(chunk, name);
      for (const line of lines) {
        if (output.failure || isFinished) return;
        const pending = readers.onLine?.(line, name);
        if (pending) await pending;
      }
    } catch (cause) {
      output.failure = { cause };
      stop.abort();
    }
  }

  function keepTail(name: StreamName): void {
    output[name] = output[name].slice(-TAIL_CHARACTERS);
  }

  function keep(name: StreamName, text: string): void {
    if (isStreamed) {
      output[name] += text;
      // Cutting copies the text, so it is not done for each chunk.
      if (output[name].length > 16 * TAIL_CHARACTERS) keepTail(name);
    } else if (!output.overflowed && output[name].length + text.length <= MOST_CHARACTERS) output[name] += text;
    else {
      output.overflowed ??= name;
      stop.abort();
    }
  }

  for (const name of ['stdout', 'stderr'] as const) {
    const stream = child[name];
    if (!stream) continue;
    const [decoder, toLines] = [new StringDecoder(), splitIntoLines()];
    const close = (): void => {
      if (stream.readableEnded || stream.destroyed) return;
      output.warnings.push(`${name} may be incomplete: ${STILL_OPEN}`);
      stream.destroy();
    };
    /** Without a chunk, the stream has ended. */
    const take = (chunk?: Buffer): void => {
      const text = chunk ? decoder.write(chunk) : decoder.end();
      keep(name, text);
      if (!isStreamed) return;
      queuedBytes += chunk?.length ?? 0;
      if (!hasExited) stream.pause();
      else if (queuedBytes > MOST_QUEUED_BYTES) close();
      queue = queue.then(async () => {
        await deliver(name, chunk, readers.onLine ? toLines(text, !chunk) : []);
        queuedBytes -= chunk?.length ?? 0;
        stream.resume();
      });
    };
    stream.on('data', take);
    flushes.push(take);
    if (isStreamed) flushes.push(() => keepTail(name));
    child.once('exit', () => {
      hasExited = true;
      stream.resume();
      // The immediate comes after the loop has read what is waiting in the pipe.
      setTimeout(() => setImmediate(close), GRACE_MS).unref();
    });
  }
  return output;
}
