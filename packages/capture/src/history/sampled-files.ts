import { type FoundObject, type Git, lookUpObjects, readBlobs, type TreeChange } from '@coppice/git';
import { isMostlyKept, mayContain } from './likeness.ts';

/** Whether `fork..target` has `base..tip`. */
export interface Question {
  base: string;
  tip: string;
  fork: string;
  target: string;
  isApplied: boolean;
}

/** The question, asked of one commit. */
export interface Trial {
  question: Question;
  commit: string;
  changes: readonly TreeChange[];
  /** The changes that are looked at. */
  sample: readonly TreeChange[];
}

const LARGEST_TEXT = 1024 * 1024;
const NOTHING = Buffer.alloc(0);

/** The sampled files, as the base, the branch and each candidate have them. */
export class SampledFiles {
  readonly #found: Map<string, FoundObject>;
  readonly #blobs: Map<string, Buffer>;

  constructor(found: Map<string, FoundObject>, blobs: Map<string, Buffer>) {
    this.#found = found;
    this.#blobs = blobs;
  }

  static async read(git: Git, trials: readonly Trial[]): Promise<SampledFiles> {
    const names = trials.flatMap(({ commit, sample }) =>
      sample.flatMap(({ path, oid, oldOid }) => [`${commit}:${path}`, ...[oid, oldOid].filter(isObjectId)]),
    );
    const found = await lookUpObjects(git, names);
    const texts = [...found.values()].filter(({ type, size }) => type === 'blob' && size <= LARGEST_TEXT);
    return new SampledFiles(
      found,
      await readBlobs(
        git,
        texts.map(({ oid }) => oid),
      ),
    );
  }

  /** The look shows no modes, so a new executable or link is left to the merge. */
  isSame({ commit, changes, sample }: Trial): boolean {
    return (
      sample.length === changes.length &&
      sample.every(({ path, status, oid, mode }) =>
        status === 'deleted'
          ? !this.#oid(commit, path)
          : this.#oid(commit, path) === oid && (status === 'modified' || mode === '100644'),
      ) &&
      sample.some(({ status }) => status !== 'deleted')
    );
  }

  mayHave({ commit, sample }: Trial): boolean {
    return sample.every(({ path, status, oid, oldOid }) => {
      const theirs = this.#oid(commit, path);
      // A file that is gone may have been renamed.
      if (!theirs) return status !== 'added';
      if (theirs === oid) return true;
      if (theirs === oldOid || status === 'deleted') return false;
      const [before, after, candidate] = [oldOid, oid, theirs].map((blob) => this.#text(blob));
      return !before || !after || !candidate || mayContain({ before, after }, candidate);
    });
  }

  /** Whether the candidate has gained the work in at least half of the files. */
  hasMostOf({ commit, question, sample }: Trial): boolean {
    const kept = sample.filter(({ path, status, oid, oldOid }) => {
      const [atFork, theirs] = [this.#oid(question.fork, path), this.#oid(commit, path)];
      if (theirs === atFork) return false;
      if (!theirs || status === 'deleted' || theirs === oid) return theirs ? theirs === oid : status === 'deleted';
      const [before, after, from, to] = [oldOid, oid, atFork, theirs].map((blob) => this.#text(blob));
      return before && after && from && to && isMostlyKept({ before, after }, { before: from, after: to });
    });
    return kept.length > 0 && kept.length * 2 >= sample.length;
  }

  #oid(commit: string, path: string): string | undefined {
    return this.#found.get(`${commit}:${path}`)?.oid;
  }

  /** Empty for no file, and undefined for one that is too large. */
  #text(oid: string | undefined): Buffer | undefined {
    return oid && isObjectId(oid) ? this.#blobs.get(oid) : NOTHING;
  }
}

/** Git gives a file that is absent an id of zeros. */
function isObjectId(oid: string): boolean {
  return /[^0]/.test(oid);
}
