// The second thread of bulk.ts.
import { parentPort } from 'node:worker_threads';
import { type BulkJob, FAILED, runBatch, takeBatch } from './batches.ts';

parentPort?.on('message', ({ job, names }: { job: BulkJob; names: string }) => {
  const paths = names.split('\0');
  for (let batch = takeBatch(job); batch !== undefined; batch = takeBatch(job)) {
    try {
      runBatch(job, paths, batch);
    } catch {
      // The caller repeats it, and so meets the error itself.
      Atomics.store(job.states, batch, FAILED);
    }
  }
});
