import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { makeBaseline } from '@coppice/capture';
import { deleteTree, randomId, throwIfAborted } from '@coppice/core';
import { checkOutTree, countIndexEntries } from '@coppice/git';
import type { Clone, CreateRequest, SpareRecord } from '@coppice/store';
import { ifCode } from '../equipment/fallbacks.ts';
import type { Conditions } from '../pool/conditions.ts';
import { readFileClock } from '../pool/file-times.ts';
import { scrubSpare } from '../pool/scrub.ts';
import { gitInSpare, makeSpareFolder, poolOf, writeSpare } from '../pool/spare-folders.ts';

export async function planSpare(request: CreateRequest, conditions: Conditions): Promise<SpareRecord> {
  const { source, head, config } = request;
  const scratch = join(source.clone.store, 'scratch', randomId());
  mkdirSync(scratch, { recursive: true });
  try {
    // If this fails, a spare at HEAD is nearly as good.
    const capturing = source.top ? makeBaseline(request, () => scratch, { start: head }) : undefined;
    const replay = await capturing?.catch(ifCode('REPLAY_FAILED', undefined));
    const checkout = replay?.baseline ? { commit: replay.baseline, tree: replay.tree } : { commit: head, tree: head };
    const unfilled = { keep: [], inherited: null, checkedOutAt: 0, files: 0 };
    return { ...conditions, ...checkout, ...unfilled, commonDir: source.commonDir, poolSize: config.pool.size };
  } finally {
    deleteTree(scratch);
  }
}

export async function makeSpare(clone: Clone, record: SpareRecord, signal: AbortSignal | undefined): Promise<void> {
  const spareFolder = makeSpareFolder(poolOf(clone));
  try {
    const git = { ...gitInSpare(spareFolder, record, clone.git), signal };
    mkdirSync(git.cwd);
    await checkOutTree(git, record.commit);
    const files = countIndexEntries(join(spareFolder.path, 'index'));
    const spare = { ...record, checkedOutAt: readFileClock(spareFolder.path), files };
    writeSpare(spareFolder, spare);
    throwIfAborted(signal);
  } catch (error) {
    deleteTree(spareFolder.path);
    throw error;
  }
  await scrubSpare(spareFolder, clone.git);
}
