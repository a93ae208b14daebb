import type { CreateRequest, InstalledNote, Run } from '@coppice/store';
import type { Equipment } from '../../equipment/equipment.ts';

/** The install step of one create. */
export interface InstallJob {
  request: CreateRequest;
  run: Run;
  equipment: Equipment;
  adopted: boolean;
  /** The worktree's registration. */
  gitDir: string;
  /** What an adopted worktree had installed. */
  earlier: InstalledNote | undefined;
  /** The paths in its index. */
  tracked: string[];
}
