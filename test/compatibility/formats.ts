// Every stored format: the constant that declares it, where its files are, and today's way to read one.
import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { freshPath, PROJECT } from '../../fixtures/index.ts';
import { readRecord } from '../../packages/core/src/records.ts';
import { CLAIM_FORMAT } from '../../packages/lease/src/claim.ts';
import { readOverlaps } from '../../packages/provider/src/run/overlaps.ts';
import { branchKey } from '../../packages/store/src/clone/layout.ts';
import { deliveryRecords, equipmentRecords, worktreeRecords } from '../../packages/store/src/clone/records.ts';
import { CLONE_FORMAT } from '../../packages/store/src/formats/clone.ts';
import { APPLIED_FORMAT } from '../../packages/store/src/formats/delivery.ts';
import { KEPT_FORMAT } from '../../packages/store/src/formats/kept-folders.ts';
import { RUN_OPTIONS_FORMAT } from '../../packages/store/src/formats/run-options.ts';
import { SNAPSHOT_CACHE_FORMAT } from '../../packages/store/src/formats/snapshot-cache.ts';
import { ORIGIN_FORMAT, SPARE_FORMAT } from '../../packages/store/src/formats/spare.ts';
import { TEARDOWN_FORMAT } from '../../packages/store/src/formats/teardown.ts';
import { TRASH_FORMAT } from '../../packages/store/src/formats/trash.ts';
import { isUntrusted } from '../../packages/store/src/run/trust.ts';

const byFormat = (format) => (file) => readRecord(file, format);

const byBranch = (folder, read) => (file) => {
  const { branch } = JSON.parse(readFileSync(file, 'utf8'));
  return read({ store: placeAt(file, `${folder}/${branchKey(branch)}.json`) }, branch);
};

export const FORMATS = {
  lease: { constant: 'CLAIM_FORMAT', at: /\/leases\/sample-.*\.json$/, read: byFormat(CLAIM_FORMAT) },
  applied: { constant: 'APPLIED_FORMAT', at: /\/coppice-applied\.json$/, read: byFormat(APPLIED_FORMAT) },
  clone: { constant: 'CLONE_FORMAT', at: /\/clones\/.*\.json$/, read: byFormat(CLONE_FORMAT) },
  kept: { constant: 'KEPT_FORMAT', at: /\/kept\/\w+\.json$/, read: byFormat(KEPT_FORMAT) },
  options: { constant: 'RUN_OPTIONS_FORMAT', at: /\/options\.json$/, read: byFormat(RUN_OPTIONS_FORMAT) },
  memo: { constant: 'SNAPSHOT_CACHE_FORMAT', at: /\/snapshot\.json$/, read: byFormat(SNAPSHOT_CACHE_FORMAT) },
  origin: { constant: 'ORIGIN_FORMAT', at: /\/sample-.*\/coppice-origin\.json$/, read: byFormat(ORIGIN_FORMAT) },
  spare: { constant: 'SPARE_FORMAT', at: /\/spare\.json$/, read: byFormat(SPARE_FORMAT) },
  teardown: { constant: 'TEARDOWN_FORMAT', at: /\/teardown\.json$/, read: byFormat(TEARDOWN_FORMAT) },
  trash: { constant: 'TRASH_FORMAT', at: /\/trash\.json$/, read: byFormat(TRASH_FORMAT) },
  worktree: {
    constant: 'worktreeRecords',
    at: /\/worktrees\/sample-\w+\.json$/,
    read: byBranch('worktrees', worktreeRecords.read),
  },
  equipment: {
    constant: 'equipmentRecords',
    at: /\/equipment\/sample-\w+\.json$/,
    read: byBranch('equipment', equipmentRecords.read),
  },
  delivery: {
    constant: 'deliveryRecords',
    at: /\/delivered\/.*\.json$/,
    read: byBranch('delivered', deliveryRecords.read),
  },
  untrusted: {
    constant: 'marks',
    at: /\/untrusted\/.*\.json$/,
    read: byBranch('untrusted', (clone, branch) => isUntrusted(clone, branch) && { branch }),
  },
  overlap: {
    constant: 'FORMAT',
    at: /\/overlaps\.jsonl$/,
    read: (file) => readOverlaps({ folder: placeAt(file, 'run/overlaps.jsonl') })[0],
  },
};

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
