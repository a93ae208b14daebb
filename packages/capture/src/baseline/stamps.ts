// A stamp is the stat data that decide how git reads a file. The same stamp means the same blob.
import type { Stats } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import { parentOf, statIfPresent } from '@coppice/core';
import { settledAt } from '@coppice/store';
import { readTarget } from '../tree/links.ts';

export interface Stamp {
  text: string;
  isPresent: boolean;
  /** From when a further change is sure to show. */
  settledAt: number;
}

export function stampIndex(gitDir: string): Stamp {
  return toStamp(statIfPresent(join(gitDir, 'index')));
}

/** Returns a function that stamps a path below `top`, together with the attribute files that apply to it. */
export function stamperFor(top: string): (path: string) => Stamp {
  const folders = new Map<string, Stamp>();
  const stampFolder = (folder: string): Stamp => {
    const known = folders.get(folder);
    if (known) return known;
    const attributes = toStamp(statIfPresent(join(top, folder, '.gitattributes')));
    // The rename of a folder puts other files at its paths, and leaves their ctimes alone.
    const latest = Math.max(attributes.settledAt, toStamp(statIfPresent(join(top, folder))).settledAt);
    const own = { ...attributes, settledAt: latest };
    const stamp = folder === '' ? own : withParent(own, stampFolder(parentOf(folder)));
    folders.set(folder, stamp);
    return stamp;
  };
  return (path) => {
    const file = join(top, path);
    const stats = statIfPresent(file);
    const stamp = withParent(toStamp(stats), stampFolder(parentOf(path)));
    // Whether such a link may be replayed depends on what is at its other end.
    const leadsOut = stats?.isSymbolicLink() && isAbsolute(readTarget(file));
    return leadsOut ? { ...stamp, settledAt: Number.POSITIVE_INFINITY } : stamp;
  };
}

function withParent(stamp: Stamp, folder: Stamp): Stamp {
  return { ...stamp, text: `${stamp.text}/${folder.text}`, settledAt: Math.max(stamp.settledAt, folder.settledAt) };
}

function toStamp(stats: Stats | undefined): Stamp {
  if (!stats) return { text: '', isPresent: false, settledAt: 0 };
  const { ino, size, mode, mtimeMs, ctimeMs } = stats;
  return { text: [ino, size, mode, mtimeMs, ctimeMs].join(' '), isPresent: true, settledAt: settledAt(ctimeMs) };
}
