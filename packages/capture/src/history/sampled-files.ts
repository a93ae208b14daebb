import { type FoundObject, type Git, lookUpObjects, readBlobs, type TreeChange } from '@coppice/git';
import { mayContain, measureKept } from './likeness.ts';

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

  /** Whether the candidate has gained at least half of the work's text, and has so in at least half of the files. */
  hasMostOf({ commit, question, sample }: Trial): boolean {
    const total = { files: 0, size: 0, kept: 0 };
    for (const { path, status, oid, oldOid } of sample) {
      const [atFork, theirs] = [this.#oid(question.fork, path), this.#oid(commit, path)];
      const [before, after, from, to] = [oldOid, oid, atFork, theirs].map((blob) => this.#text(blob));
      const isText = before && after && from && to;
      const { size, kept } = isText
        ? measureKept({ before, after }, { before: from, after: to })
        : { size: 0, kept: 0 };
      const isWhole = theirs !== atFork && theirs === (status === 'deleted' ? undefined : oid);
      if (isWhole || (kept > 0 && kept * 2 >= size)) total.files++;
      // To delete a large file is little work, and must not outweigh the rest.
      if (status === 'deleted') continue;
      total.size += size;
      total.kept += isWhole ? size : kept;
    }
    return total.files > 0 && total.files * 2 >= sample.length && total.kept * 2 >= total.size;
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
