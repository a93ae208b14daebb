// Every stored format of the product's table: which of its files is the sample, and today's way to read one.
import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { freshPath, PROJECT } from '../../fixtures/index.ts';
import { readRecord } from '../../packages/core/src/index.ts';
import { readOverlaps } from '../../packages/provider/src/equipment/overlaps.ts';
import { FENCE_FORMAT, parseFenceNote } from '../../packages/store/src/formats/published.ts';
import { CHECKPOINT_FORMAT, parseCheckpointNote, STORED } from '../../packages/store/src/index.ts';

/** Samples keep the name that their format had when they were recorded. */
const SAMPLE_NAMES = { snapshotCache: 'memo' };

/** Where the recording run leaves several files of a format, the sample is that of the branch `sample`. */
const SAMPLE_FILES = {
  lease: /\/leases\/sample-.*\.json$/,
  origin: /\/sample-.*\/coppice-origin\.json$/,
  worktree: /\/worktrees\/sample-\w+\.json$/,
  equipment: /\/equipment\/sample-\w+\.json$/,
};

const READERS = { overlap: (file) => readOverlaps({ folder: placeAt(file, 'run/overlaps.jsonl') })[0] };

const FILE_FORMATS = Object.fromEntries(
  Object.entries(STORED).map(([name, format]) => [
    SAMPLE_NAMES[name] ?? name,
    {
      version: format.version,
      at: SAMPLE_FILES[name] ?? new RegExp(`/${format.file.replaceAll('.', '\\.').replaceAll('*', '[^/]+')}$`),
      read: READERS[name] ?? ((file) => readRecord(file, format)),
    },
  ]),
);

export const FORMATS = {
  ...FILE_FORMATS,
  // These are trailers of a commit's message, which the recording run copies to files.
  fence: {
    version: FENCE_FORMAT,
    at: /\/fence-trailer\.json$/,
    read: (file) => parseFenceNote(`Subject\n\nCoppice-Run: ${readFileSync(file, 'utf8')}`),
  },
  checkpoint: {
    version: CHECKPOINT_FORMAT,
    at: /\/checkpoint-trailer\.json$/,
    read: (file) => parseCheckpointNote(`Subject\n\nCoppice-Checkpoint: ${readFileSync(file, 'utf8')}`),
  },
};

/** The constants that the table lists, and the formats that are no files. */
export function findListedFormats(): string[] {
  const table = readFileSync(join(PROJECT, 'packages/store/src/formats/table.ts'), 'utf8');
  return [
    ...Array.from(table.matchAll(/: stored\(\s*(\w+)/g), ([, constant]) => constant),
    'CHECKPOINT_FORMAT',
    'FENCE_FORMAT',
  ];
}

/** The formats that the source declares, as `{ version: 1, … }` or as `FORMAT = 1`. */
export function findDeclaredFormats(): { constant: string; version: number }[] {
  return listSources().flatMap((file) => {
    const source = readFileSync(file, 'utf8');
    return [...source.matchAll(/(?:\b(?:version|format): |FORMAT = )(\d+)/g)].map(({ index, 1: version }) => ({
      constant: /^\w+/.exec(source.slice(source.lastIndexOf('const ', index) + 'const '.length))[0],
      version: Number(version),
    }));
  });
}

export function listSources(): string[] {
  const packages = join(PROJECT, 'packages');
  return readdirSync(packages).flatMap((name) => listFiles(join(packages, name, 'src')));
}

export function listFiles(folder: string): string[] {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));
}

/** Returns a new folder that has a copy of `file` at `path`. */
function placeAt(file: string, path: string): string {
  const folder = freshPath();
  cpSync(file, join(folder, path));
  return folder;
}
