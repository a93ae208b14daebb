// The side of a background run's own process. It is the only process that stays, so it also copies the command's output
// into the log, keeps the record fresh, and watches for a request to stop. No failure here may end the run.
import { randomBytes } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { isPresent, type Logger, messageOf, removeFile, replaceRecord } from '@coppice/core';
import { thisMachine, thisProcess } from '@coppice/processes';
import { openPipe } from '@coppice/runtime';
import {
  type BackgroundRecord,
  createContext,
  logFolder,
  logsFolder,
  openSource,
  STORED,
  storedFile,
} from '@coppice/store';
import { LogWriter } from './log-files.ts';
import { stopFile } from './runs.ts';

/** The pipe is looked at less and less often while it is empty. */
const LONGEST_PAUSE_MS = 64;
const NEW_LINE_MS = 250;
const HEARTBEAT_MS = 10_000;
const TAIL_BYTES = 2048;
const LONGEST_LINE = 200;
/** More than a pipe can hold, so that one turn empties it unless the command is still writing. */
const READS_A_TURN = 20;
/** Held until the end, so that the ending can be recorded on a disk that has filled up. */
const RESERVED_BYTES = 128 * 1024;
const INCOMPLETE = 'This log could not always be written, as on a full disk, so some output may be missing.';

export interface Recorder {
  /** For the command's stdout and stderr. */
  outputFile: string;
  /** Aborted by `stop`. */
  stopRequest: AbortSignal;
  /** Adds Coppice's own text to the log, after what the command has written so far. */
  remark(text: string): void;
  end(ending: NonNullable<BackgroundRecord['ending']>): void;
}

export async function startRecorder(
  { repo, branch, runId }: { repo: string | undefined; branch: string; runId: string },
  logger: Logger,
): Promise<Recorder> {
  const context = createContext({ logger });
  const folder = logFolder((await openSource(context, repo)).clone, branch, runId);
  mkdirSync(logsFolder(context.home), { recursive: true, mode: 0o700 });
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const pipe = openPipe(folder);
  const log = new LogWriter(folder);
  const reserve = join(folder, 'reserve');
  const startedAt = new Date().toISOString();
  const about = { branch, runId, startedAt, process: thisProcess(), machine: thisMachine() };
  const stop = new AbortController();
  let tail: Buffer = Buffer.of();
  let lastLine: string | null = null;
  let saveAt = 0;
  let timer: NodeJS.Timeout | undefined;
  let hasFailed = false;
  let hasEnded = false;

  const save = (ending?: BackgroundRecord['ending']): void => {
    saveAt = performance.now() + HEARTBEAT_MS;
    // Without its folder the run could be neither stopped nor waited for. A home that was deleted stays so.
    if (!isPresent(folder) && isPresent(context.home)) {
      mkdirSync(folder, { recursive: true, mode: 0o700 });
      log.beginNextPart();
    }
    lastLine = findLastLine(tail) ?? lastLine;
    const record = { ...about, seenAt: new Date().toISOString(), lastLine, ...(ending && { ending }) };
    replaceRecord(storedFile(STORED.background, folder), STORED.background, record);
  };
  // On a full disk the output is dropped. Only the first failure is logged, since that goes into this log too.
  const quietly = (step: () => void): void => {
    try {
      step();
    } catch (error) {
      const isFirst = !hasFailed;
      hasFailed = true;
      if (isFirst) logger.warn({ error: messageOf(error) }, 'could not write to the log');
    }
  };
  const drain = (): boolean => {
    for (let reads = 0; reads < READS_A_TURN; reads++) {
      const bytes = pipe.read();
      if (bytes.length === 0) return reads > 0;
      quietly(() => log.write(bytes));
      tail = Buffer.concat([tail, bytes.subarray(-TAIL_BYTES)]).subarray(-TAIL_BYTES);
      saveAt = Math.min(saveAt, performance.now() + NEW_LINE_MS);
    }
    return true;
  };
  const turn = (pause: number): void => {
    const next = drain() ? 1 : Math.min(2 * pause, LONGEST_PAUSE_MS);
    if (performance.now() >= saveAt) quietly(save);
    if (!stop.signal.aborted && isPresent(stopFile(folder))) stop.abort();
    timer = setTimeout(turn, next, next).unref();
  };

  writeFileSync(reserve, randomBytes(RESERVED_BYTES));
  save();
  turn(1);
  return {
    outputFile: pipe.path,
    stopRequest: stop.signal,
    remark: (text) => {
      if (hasEnded) return;
      drain();
      quietly(() => log.write(Buffer.from(text)));
    },
    end: (ending) => {
      drain();
      quietly(() => removeFile(reserve));
      if (hasFailed) quietly(() => log.write(Buffer.from(`\ncoppice: warning: ${INCOMPLETE}\n`)));
      quietly(() => save(ending));
      hasEnded = true;
      clearTimeout(timer);
      pipe.close();
      log.close();
    },
  };
}

function findLastLine(tail: Buffer): string | undefined {
  const lines = stripVTControlCharacters(tail.toString()).split(/[\r\n]/);
  const line = lines.findLast((one) => one.trim() !== '')?.trim();
  return line && [...line].slice(0, LONGEST_LINE).join('');
}
