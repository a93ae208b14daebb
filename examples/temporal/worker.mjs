// Usage: node worker.mjs ADDRESS CLONE. What each machine runs.
import { DefaultLogger, NativeConnection, Runtime } from '@temporalio/worker';
import { createWorker } from 'coppice/temporal';

const [address, clone] = process.argv.slice(2);
Runtime.install({ logger: new DefaultLogger('ERROR') });
const connection = await NativeConnection.connect({ address });
const worker = await createWorker({ connection, repos: { handbook: clone }, maxRuns: 1 });
await worker.run();
await connection.close();
