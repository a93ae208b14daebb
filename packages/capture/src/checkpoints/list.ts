import { type Git, listRefCommits } from '@coppice/git';
import {
  CHECKPOINT_REFS,
  type Checkpoint,
  type CheckpointNote,
  checkpointRefs,
  parseCheckpointNote,
} from '@coppice/store';

/** A commit of a run's files, with what it says of itself. */
export interface RunState {
  commit: string;
  tree: string;
  note: CheckpointNote;
}

export interface StoredCheckpoint extends RunState {
  ref: string;
  number: number;
}

/** Those of one branch, or of all. Oldest first. */
export async function readCheckpoints(git: Git, branch?: string): Promise<StoredCheckpoint[]> {
  const refs = await listRefCommits(git, branch === undefined ? CHECKPOINT_REFS : checkpointRefs(branch));
  const checkpoints = refs.flatMap(({ ref, commit, tree, message }) => {
    const [note, number] = [parseCheckpointNote(message), Number(/\/(\d+)$/.exec(ref)?.[1])];
    return note && number > 0 ? { ref, number, commit, tree, note } : [];
  });
  return checkpoints.sort((one, other) => one.number - other.number);
}

export function describeCheckpoint({ ref, number, commit, note }: StoredCheckpoint): Checkpoint {
  const { branch, head, label, reason, runId, createdAt } = note;
  const operation = note.stopped?.operation ?? null;
  return { id: `${branch}:${number}`, branch, number, ref, commit, head, label, reason, operation, runId, createdAt };
}
