import type { SharedChange } from '@coppice/store';

/** Changes to shared state, and what the user is told of them. */
export interface Notice {
  changes: SharedChange[];
  warnings: string[];
}
