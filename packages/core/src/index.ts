export { decodeBytes, encodeBytes, fsPath } from './bytes.ts';
export { allOf, mapLimited, shareReads } from './concurrency.ts';
export { deleteTree, findMountIn, refuseMountIn, removeFile, withTemporaryFolder } from './delete.ts';
export { measureDiskUsage } from './disk-usage.ts';
export { DAY_MS, formatAge, LONGEST_TIMER_MS, parseDuration } from './duration.ts';
export { CoppiceError, type ErrorCode, errorFromJson, type Holder } from './errors.ts';
export {
  attempt,
  findMkdirCause,
  hasCode,
  ignoreCodes,
  invalidArgument,
  messageOf,
  throwIfAborted,
  toCoppiceError,
  withCoppiceErrors,
} from './failures.ts';
export {
  expandHome,
  ifPresent,
  isInside,
  isPresent,
  listFolder,
  listOwnFolders,
  listRecordFiles,
  parentOf,
  readEntries,
  readIfPresent,
  realPath,
  removeIfEmpty,
  statIfPresent,
  staysInside,
} from './files.ts';
export { digest, nameWithHash, randomId } from './ids.ts';
export { attemptOrLog, type Logger, silentLogger } from './logger.ts';
export { allowPrompts, preparePrompt } from './prompts.ts';
export { type RecordFormat, readRecord, replaceRecord, writeRecord } from './records.ts';
export { type OnFailure, withRollback } from './rollback.ts';
export { allowSharing } from './shared-signal.ts';
export { describeUnknownOptions, didYouMean, type OptionNames } from './suggest.ts';
export { listTree, syncPaths } from './sync.ts';
export { count, formatBytes, listNames, printable, shellWord } from './text.ts';
