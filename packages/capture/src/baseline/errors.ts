import { CoppiceError, listNames } from '@coppice/core';

export function replayFailed(message: string, wayOut: string, files: string[]): CoppiceError {
  return new CoppiceError('REPLAY_FAILED', message, {
    hint: `${wayOut}, or start from the last commit with --no-replay.`,
    files,
  });
}

export function fifosInSource(files: string[]): CoppiceError {
  return replayFailed(`Git cannot read the source while a FIFO stands at ${listNames(files)}.`, 'Remove it', files);
}
