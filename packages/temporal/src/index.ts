// `coppice/temporal`: for workers, and for clients that start workflows.
export { workflowIdFor } from './common/protocol.ts';
export { type CoppiceWorker, type CoppiceWorkerOptions, createWorker } from './worker/worker.ts';
