import type { Settings } from './settings.ts';

/** A folder of the repository that has dependencies or tests of its own. */
export interface DetectedProject {
  /** From the top of the checkout; `.` for the top itself. */
  folder: string;
  /** `npm`, `pnpm`, `yarn`, `bun`, `uv`, `pip`, `poetry`, `cargo`, `go` or `bundler`. Later releases may add more. */
  tool: string;
}

export interface Initialized {
  /** The checkout's `.coppice.yaml`. */
  path: string;
  /** False if there was a settings file already, which is left as it is. */
  written: boolean;
  /** The text that was written, or would have been. */
  content: string;
  /** What that text sets. */
  settings: Settings;
  projects: DetectedProject[];
  warnings: string[];
}
