// A short-lived process that does slow chores, so that the caller need not wait. Given a home, it deletes what was moved
// out of the way there. Given a pool too, it tends that instead: once for each nudge on stdin, until stdin is closed.
import { setPriority } from 'node:os';
import { listFolder, silentLogger } from '@coppice/core';
import { scrubEnvironment } from '@coppice/git';
import { removedFolder } from '@coppice/store';
import { maintainPool, yieldToCreate } from './maintain.ts';
import { emptyRemovedFolder } from './removed-folder.ts';
import { startJanitor } from './start-janitor.ts';

const [home, pool] = process.argv.slice(2);
if (home && pool) {
  for await (const _nudge of process.stdin) {
    await yieldToCreate(pool);
    await maintainPool(pool, { env: scrubEnvironment(process.env), logger: silentLogger });
    // A create may be waiting for the next scrub, and nobody waits for a deletion.
    if (listFolder(removedFolder(home)).length > 0) startJanitor(home);
  }
} else if (home) {
  setPriority(19);
  emptyRemovedFolder(home);
}
