// A short-lived process that scrubs spares and deletes folders, so that the caller need not wait.
// Its arguments are the home and one clone's pool.
import { setPriority } from 'node:os';
import { silentLogger } from '@coppice/core';
import { scrubEnvironment } from '@coppice/git';
import { tendPool } from '../pool/tend.ts';
import { emptyRemovedFolder } from './chores.ts';

const [home, pool] = process.argv.slice(2);
if (home) {
  if (pool) await tendPool(pool, { env: scrubEnvironment(process.env), logger: silentLogger });
  // A create may be waiting for a scrub. Nobody waits for a deletion.
  setPriority(19);
  emptyRemovedFolder(home);
}
