import { WorktreeProvider } from 'coppice/archon';
import { expect, test } from 'vitest';
import { requestFor } from '../../../../fixtures/archon.ts';
import { Origin } from '../../../../fixtures/remotes.ts';
import { editJson, provider, recordFile } from '../../../../fixtures/worktrees.ts';

test.each([
  ['by its client, whatever the command says', { command: 'other words' }, 'held'],
  ['by its command, in a record of the first release', { client: undefined }, 'held'],
  ['not by its command, if the record names another client', { client: 'other' }, 'idle'],
])("a worktree is known as Archon's %s", async (_name, change, state) => {
  const repo = new Origin().clone();
  const { id } = await new WorktreeProvider(undefined, { lease: false }).create(requestFor(repo));
  editJson(recordFile(repo, 'archon'), change);
  const archon = new WorktreeProvider();

  await archon.healthCheck(id);

  expect((await provider().get(id)).state).toBe(state);
  await archon.release(id);
});
