/** What stands in a program's place on a run's PATH. */
export interface Guard {
  name: string;
  /** Null denies the program. */
  standIn: string | null;
  /** The settings file or the option that asks for it. */
  origin: string;
}

export interface BlockedCall {
  program: string;
  args: string[];
}
