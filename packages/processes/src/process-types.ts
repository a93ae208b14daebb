/** A process of a run that was still running when the run was ended. */
export interface EndedProcess {
  pid: number;
  /** Its program and arguments. */
  command: string;
}
