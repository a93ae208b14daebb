// A short-lived process that does the slow work, so that the caller need not wait. Given a home, it deletes what was moved
// out of the way there. Given a pool too, it maintains that instead, once for each write to stdin, until stdin is closed.
import { setPriority } from 'node:os';
import { listFolder, silentLogger } from '@coppice/core';
import { scrubEnvironment } from '@coppice/git';
import { removedFolder } from '@coppice/store';
import { maintainPool } from './pool.ts';
import { emptyRemovedFolder } from './removed-folder.ts';
import { deleteInBackground } from './start-janitor.ts';

const [home, pool] = process.argv.slice(2);
if (home && pool) {
  for await (const _request of process.stdin) {
    await maintainPool(pool, { env: scrubEnvironment(process.env), logger: silentLogger });
    // A create may be waiting for the next scrub, and nobody waits for a deletion.
    if (listFolder(removedFolder(home)).length > 0) deleteInBackground(home);
  }
} else if (home) {
  setPriority(19);
  emptyRemovedFolder(home);
}
