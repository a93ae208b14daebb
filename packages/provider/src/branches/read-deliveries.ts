import { type Judgement, judgeBranches } from '@coppice/capture';
import { withTemporaryFolder } from '@coppice/core';
import { branchRef, listRefs } from '@coppice/git';
import { type Clone, type DeliveryRecord, deliveryRecords } from '@coppice/store';

export interface Delivery {
  record: DeliveryRecord;
  tip: string;
}

/** The delivered branches that still exist, oldest first. Takes no lock, and at most one git process. */
export async function listDeliveries(clone: Clone): Promise<Delivery[]> {
  const { records, unreadable } = deliveryRecords.list(clone);
  for (const { file, error } of unreadable) clone.context.logger.warn({ file, error: error.message }, 'skipped');
  if (records.length === 0) return [];
  const tips = await listRefs(clone.git, ['refs/heads']);
  records.sort((one, other) => one.deliveredAt.localeCompare(other.deliveredAt));
  return records.flatMap((record) => {
    const tip = tips.get(branchRef(record.branch));
    return tip ? [{ record, tip }] : [];
  });
}

/** As `listDeliveries`, with each one's base and whether it is merged. A broken branch has no `judgement`. */
export async function readDeliveries(
  clone: Clone,
  signal?: AbortSignal,
): Promise<(Delivery & { judgement?: Judgement })[]> {
  const deliveries = await listDeliveries(clone);
  if (deliveries.length === 0) return [];
  const results = await withTemporaryFolder((folder) =>
    judgeBranches({ signal, scratch: () => folder }, clone, deliveries),
  );
  return deliveries.map((delivery, at) => {
    const judgement = results[at];
    if (judgement && !('failure' in judgement)) return { ...delivery, judgement };
    clone.context.logger.warn(
      { branch: delivery.record.branch, error: judgement?.failure },
      'could not measure a branch',
    );
    return delivery;
  });
}
