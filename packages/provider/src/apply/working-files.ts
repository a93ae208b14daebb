import { accessSync, constants, readdirSync, type Stats } from 'node:fs';
import { join, posix } from 'node:path';
import { decodeBytes, fsPath, hasCode, statIfPresent } from '@coppice/core';

/** The checkout as git sees it, which never looks through a link. Remembers each path as it was first seen. */
export class WorkingFiles {
  readonly #top: string;
  readonly #seen = new Map<string, Stats | undefined>();
  readonly #names = new Map<string, Set<string>>();

  constructor(top: string) {
    this.#top = top;
  }

  has(path: string): boolean {
    return this.stat(path) !== undefined;
  }

  /** A link counts as a file. */
  hasFile(path: string): boolean {
    const stats = this.stat(path);
    return stats !== undefined && (stats.isFile() || stats.isSymbolicLink());
  }

  hasFolder(path: string): boolean {
    return this.stat(path)?.isDirectory() ?? false;
  }

  isReadableUpTo(path: string, bytes: number): boolean {
    const stats = this.stat(path);
    if (!stats?.isFile() || stats.size > bytes) return false;
    try {
      accessSync(fsPath(join(this.#top, path)), constants.R_OK);
      return true;
    } catch (error) {
      if (hasCode(error, 'EACCES', 'EPERM', 'ENOENT')) return false;
      throw error;
    }
  }

  /** Whatever is at the path or below it, less folders. A repository is one entry. */
  listAt(path: string): string[] {
    if (!this.hasFolder(path) || this.has(`${path}/.git`)) return this.has(path) ? [path] : [];
    return [...this.namesIn(path)].flatMap((name) => this.listAt(`${path}/${name}`));
  }

  namesIn(folder: string): Set<string> {
    const names =
      this.#names.get(folder) ?? new Set(readdirSync(fsPath(join(this.#top, folder)), 'buffer').map(decodeBytes));
    this.#names.set(folder, names);
    return names;
  }

  stat(path: string): Stats | undefined {
    if (!this.#seen.has(path)) this.#seen.set(path, this.#look(path));
    return this.#seen.get(path);
  }

  /** Whether the file has been written, replaced or deleted since it was first seen. */
  wasEdited(path: string): boolean {
    return fingerprint(this.stat(path)) !== fingerprint(statIfPresent(join(this.#top, path)));
  }

  #look(path: string): Stats | undefined {
    const { dir, base } = posix.parse(path);
    if (dir !== '' && !this.hasFolder(dir)) return undefined;
    const stats = statIfPresent(join(this.#top, path));
    // Where case is folded, both names of a renamed file would seem to be there, and the only one would be deleted.
    const isNamedSo = (): boolean => [base, base.normalize('NFD')].some((name) => this.namesIn(dir).has(name));
    return stats && isNamedSo() ? stats : undefined;
  }
}

/** Outermost first, without the top. */
export function parentsOf(path: string): string[] {
  return [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index));
}

function fingerprint(stats: Stats | undefined): string {
  return stats ? [stats.ino, stats.mode, stats.size, stats.mtimeMs].join() : '';
}
