import { DELIVERY_FORMAT, type DeliveryRecord } from '../formats/delivery.ts';
import { EQUIPMENT_FORMAT, type EquipmentRecord } from '../formats/equipment.ts';
import { UNTRUSTED_FORMAT } from '../formats/untrusted.ts';
import { WORKTREE_FORMAT, type WorktreeRecord } from '../formats/worktree.ts';
import { type BranchRecords, branchRecords } from './branch-records.ts';
import type { Clone } from './clone.ts';
import { branchKey } from './layout.ts';

export const worktreeRecords: BranchRecords<WorktreeRecord> = branchRecords('worktrees', WORKTREE_FORMAT);

export const equipmentRecords: BranchRecords<EquipmentRecord> = branchRecords('equipment', EQUIPMENT_FORMAT);

export const deliveryRecords: BranchRecords<DeliveryRecord> = branchRecords('delivered', DELIVERY_FORMAT);

/** The keys of the branches that have a worktree, whether or not its record can be read. */
export function listRecordKeys(clone: Clone): Set<string> {
  const { records, unreadable } = worktreeRecords.list(clone);
  return new Set([...records.map(({ branch }) => branchKey(branch)), ...unreadable.map(({ key }) => key)]);
}

export const untrustedMarks: BranchRecords<{ branch: string }> = branchRecords('untrusted', UNTRUSTED_FORMAT);
